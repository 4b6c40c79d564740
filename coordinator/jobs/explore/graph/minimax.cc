#include "coordinator/jobs/explore/graph/minimax.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <utility>
#include <vector>

#include "coordinator/jobs/paging/paged_queue.h"
#include "coordinator/jobs/trees/tree_node.h"

namespace sumito {

// The one leaf among a branch's children that can settle it. Ties are broken by the numbers of the
// nodes, on which the best moves of stored trees depend.
struct Minimax::Offer {
  int value = 0;
  uint32_t leaf = 0;
  uint32_t parent_node = 0;
  uint32_t parent = 0;

  bool operator<(const Offer& other) const {
    return std::tuple(-std::abs(value), leaf, parent_node) <
           std::tuple(-std::abs(other.value), other.leaf, other.parent_node);
  }
};

// Retrograde analysis, from the largest values down. A branch is settled by its first child that is
// bad for the opponent, or by the last of its children if all are good for them. What is never
// settled can keep clear of every leaf that is bad for it, and so is level.
Minimax::Minimax(const Skeleton& skeleton, LeafValues leaves)
    : skeleton_(skeleton),
      leaves_(leaves),
      entries_(skeleton.graph().cache(), skeleton.size()),
      settled_(skeleton.graph().cache()) {
  const OpeningGraph& graph = skeleton.graph();
  PagedQueue<Offer> offers(graph.cache());
  for (uint32_t branch = 0; branch < skeleton.size(); ++branch) {
    if (!skeleton.IsWhole(branch)) continue;
    if (const Offer offer = BestLeaf(branch); offer.value != 0) offers.Push(offer);
  }
  std::vector<std::pair<uint32_t, uint32_t>> parents;
  for (size_t next = 0; next < settled_.size() || !offers.empty();) {
    if (next == settled_.size() ||
        (!offers.empty() && std::abs(offers.Least().value) >= std::abs(ValueOf(settled_[next])))) {
      const Offer offer = offers.Pop();
      if (Tell(offer.parent, offer.leaf, offer.value)) settled_.Append(offer.parent);
      continue;
    }
    const uint32_t child = settled_[next++];
    const uint32_t node = graph.branch(child).node;
    const int value = ValueOf(child);
    parents.clear();
    skeleton.ForEachParent(child, [&](uint32_t parent) {
      if (Tell(parent, node, value)) parents.emplace_back(graph.branch(parent).node, parent);
    });
    std::ranges::sort(parents);
    for (const auto& parent : parents) settled_.Append(parent.second);
  }
}

// The branch then waits for its whole children, and for its leaves as if they were one.
Minimax::Offer Minimax::BestLeaf(uint32_t branch) {
  const OpeningGraph& graph = skeleton_.graph();
  const OpeningGraph::Branch parent = graph.branch(branch);
  constexpr int kNone = kWinScore + 1;
  Offer offer = {kNone, 0, parent.node, branch};
  uint16_t waiting = 0;
  if (leaves_ != LeafValues::kScores && !skeleton_.HasFinishedChild(branch)) {
    // Its leaves are all worth the same, so none need be read.
    skeleton_.ForEachChild(branch,
                           [&](uint32_t child) { waiting += skeleton_.IsWhole(child) ? 1 : 0; });
    if (waiting < parent.edges) offer.value = AssumedValue(parent.seat ^ 1);
  } else {
    graph.ForEachEdge(parent, [&](OpeningGraph::Edge edge) {
      const OpeningGraph::State child = graph.state(edge.child);
      if (skeleton_.IsWhole(child)) {
        ++waiting;
      } else if (const int value = LeafValue(child, parent.seat ^ 1);
                 value < offer.value || (value == offer.value && value > 0)) {
        offer.value = value;
        offer.leaf = edge.child;
      }
    });
  }
  if (offer.value == kNone) {
    offer.value = 0;
  } else {
    ++waiting;
  }
  entries_.Set(branch, {.waiting = waiting});
  return offer;
}

bool Minimax::Tell(uint32_t parent, uint32_t child, int value) {
  Entry entry = entries_[parent];
  if (entry.waiting == 0) return false;
  entry.waiting = value > 0 ? entry.waiting - 1 : 0;
  if (entry.waiting == 0) entry = {child, static_cast<int16_t>(ValueFromChild(value))};
  entries_.Set(parent, entry);
  return entry.waiting == 0;
}

}  // namespace sumito
