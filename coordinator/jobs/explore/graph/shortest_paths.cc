#include "coordinator/jobs/explore/graph/shortest_paths.h"

#include <utility>

namespace sumito {

template <typename MeritOf>
void ShortestPaths::ChooseParents(MeritOf merit_of) {
  const OpeningGraph& graph = skeleton_.graph();
  parents_.Reset(graph.size());
  for (uint32_t branch = 0; branch < skeleton_.size(); ++branch) {
    const auto merit = merit_of(branch);
    if (!merit) continue;
    graph.ForEachEdge(graph.branch(branch), [&](OpeningGraph::Edge edge) {
      const uint32_t other = parents_[edge.child];
      if (other == 0 || merit < merit_of(other - 1)) parents_.Set(edge.child, branch + 1);
    });
  }
}

ShortestPaths::ShortestPaths(const Skeleton& skeleton)
    : skeleton_(skeleton),
      visits_(skeleton.graph().cache(), skeleton.size()),
      order_(skeleton.graph().cache()),
      parents_(skeleton.graph().cache()) {
  const OpeningGraph& graph = skeleton.graph();
  const auto reach = [&](uint32_t branch, int ply) {
    if (visits_[branch].rank != 0 || !graph.state(graph.branch(branch).node).analysed()) return;
    order_.Append(branch);
    visits_.Set(branch, {static_cast<uint32_t>(order_.size()), 1, static_cast<uint16_t>(ply)});
  };
  if (graph.state(0).is_branch()) reach(graph.state(0).branch(), 0);
  for (size_t next = 0; next < order_.size(); ++next) {
    const int ply = visits_[order_[next]].ply + 1;
    skeleton.ForEachChild(order_[next], [&](uint32_t child) { reach(child, ply); });
  }
  ChooseParents([&](uint32_t branch) {
    const uint32_t rank = visits_[branch].rank;
    return rank != 0 ? std::optional(rank) : std::nullopt;
  });
}

void ShortestPaths::Measure() {
  const OpeningGraph& graph = skeleton_.graph();
  const auto add_to_parent = [&](uint32_t node, uint32_t size) {
    visits_.Change(parents_[node] - 1, [&](Visit& visit) { visit.size += size; });
  };
  for (uint32_t node = 1; node < graph.size(); ++node) {
    const OpeningGraph::State state = graph.state(node);
    if (state.analysed() && !state.is_branch()) add_to_parent(node, 1);
  }
  for (size_t i = order_.size(); i-- > 1;)
    add_to_parent(graph.branch(order_[i]).node, visits_[order_[i]].size);
  ChooseParents([&](uint32_t branch) {
    const Visit visit = visits_[branch];
    const bool counts = visit.size > 1 || (visit.rank != 0 && skeleton_.IsWhole(branch));
    return counts ? std::optional(std::pair(visit.ply, graph.branch(branch).key)) : std::nullopt;
  });
}

}  // namespace sumito
