#include "coordinator/jobs/explore/snapshot.h"

#include "coordinator/jobs/explore/graph/shortest_paths.h"
#include "coordinator/jobs/paging/paged_queue.h"
#include "core/rules/canonical.h"

namespace sumito {
namespace {

uint32_t BestChild(const OpeningGraph& graph, const Minimax& values, uint32_t number) {
  if (values.ValueOf(number) != 0) return values.BestOf(number);
  const OpeningGraph::Branch branch = graph.branch(number);
  uint32_t best = 0;
  int least = kWinScore + 1;
  graph.ForEachEdge(branch, [&](OpeningGraph::Edge edge) {
    const int value = values.ValueOf(graph.state(edge.child), branch.seat ^ 1);
    if (value >= least) return;
    least = value;
    best = edge.child;
  });
  return best;
}

uint64_t BestKey(const Skeleton& skeleton, const Minimax& values, const OpeningGraph::Node& node,
                 OpeningGraph::State state) {
  const OpeningGraph& graph = skeleton.graph();
  if (skeleton.IsWhole(state))
    return KeyOfCanonical(graph.PositionOf(graph.node(BestChild(graph, values, state.branch()))));
  if (state.finished()) return 0;
  Position next = graph.PositionOf(node);
  graph.rules().Play(next, node.best);
  return CanonicalKey(graph.rules(), next);
}

void SortNodes(const Skeleton& skeleton, const Minimax& values, const Proofs& proofs,
               PagedQueue<TreeNode>& in_order) {
  const OpeningGraph& graph = skeleton.graph();
  ShortestPaths paths(skeleton);
  paths.Measure();
  for (uint32_t index = 0; index < graph.size(); ++index) {
    const OpeningGraph::State state = graph.state(index);
    if (!state.analysed()) continue;
    const OpeningGraph::Node node = graph.node(index);
    const Proof proof = proofs.Of(state);
    in_order.Push({.black = node.black,
                   .white = node.white,
                   .key = KeyOfCanonical(graph.PositionOf(node)),
                   .best = BestKey(skeleton, values, node, state),
                   .parent = paths.ParentKeyOf(index),
                   .size = paths.SizeOf(state),
                   .score = node.score,
                   .value = static_cast<int16_t>(values.ValueOf(state, node.seat)),
                   .ply = paths.PlyOf(index),
                   .wins = node.wins,
                   .draws = node.draws,
                   .losses = node.losses,
                   .seat = static_cast<uint8_t>(node.seat),
                   .ejected = node.ejected,
                   .expanded = skeleton.IsWhole(state),
                   .proven = proof.value,
                   .clock_plies = proof.clock_plies,
                   .analyst = static_cast<uint8_t>(node.analyst)});
  }
}

}  // namespace

void WriteSnapshot(const Skeleton& skeleton, const Minimax& values, const Proofs& proofs,
                   const PagedArray<PlayedMove>& played, TreePageWriter& pages) {
  PagedQueue<TreeNode> nodes(skeleton.graph().cache());
  SortNodes(skeleton, values, proofs, nodes);
  for (size_t next = 0; next < played.size() || !nodes.empty();) {
    if (next == played.size() || (!nodes.empty() && nodes.Least().key <= played[next].key)) {
      pages.Add(nodes.Pop());
    } else {
      pages.Add(played[next++]);
    }
  }
  pages.Flush();
}

}  // namespace sumito
