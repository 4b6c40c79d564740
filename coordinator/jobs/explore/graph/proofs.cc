#include "coordinator/jobs/explore/graph/proofs.h"

#include <algorithm>

#include "coordinator/jobs/explore/graph/minimax.h"

namespace sumito {

Proofs::Proofs(const Skeleton& skeleton)
    : skeleton_(skeleton), proofs_(skeleton.graph().cache(), skeleton.size()) {
  ProveDraws();
  ProveWins();
}

// Every proof starts as zeros, which is a draw.
void Proofs::ProveDraws() {
  for (const int seat : {0, 1}) {
    const Minimax hoped(skeleton_,
                        seat == 0 ? LeafValues::kFirstPlayerWins : LeafValues::kSecondPlayerWins);
    for (uint32_t branch = 0; branch < skeleton_.size(); ++branch) {
      const int value = hoped.ValueOf(branch);
      if (skeleton_.graph().branch(branch).seat == seat ? value > 0 : value < 0)
        proofs_.Set(branch, {});
    }
  }
}

// The winner plays the quickest win, and the loser anything. Each ply brings the end nearer, so no
// position comes twice.
void Proofs::ProveWins() {
  const OpeningGraph& graph = skeleton_.graph();
  const Minimax forced(skeleton_, LeafValues::kLevel);
  for (size_t i = 0; i < forced.settled().size(); ++i) {
    const uint32_t branch = forced.settled()[i];
    const int value = forced.ValueOf(branch);
    int longest = 0;
    graph.ForEachEdge(graph.branch(branch), [&](OpeningGraph::Edge edge) {
      if (value > 0 && edge.child != forced.BestOf(branch)) return;
      const Proof child = Of(graph.state(edge.child));
      const bool starts_again = edge.resets_clock != 0 && child.HoldsAt(graph.rules(), 0);
      longest = std::max(longest, starts_again ? 1 : child.clock_plies + 1);
    });
    proofs_.Set(branch, {static_cast<int16_t>(value),
                         static_cast<uint8_t>(std::min<int>(longest, Proof::kTooLong))});
  }
}

}  // namespace sumito
