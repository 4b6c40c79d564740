#include "coordinator/jobs/explore/graph/skeleton.h"

#include <utility>

namespace sumito {

Skeleton::Skeleton(const OpeningGraph& graph)
    : graph_(graph),
      joints_(graph.cache(), graph.branches()),
      children_(graph.cache()),
      parents_(graph.cache()) {
  for (uint32_t number = 0; number < size(); ++number) {
    const OpeningGraph::Branch branch = graph.branch(number);
    const size_t first = children_.size();
    bool whole = graph.state(branch.node).analysed();
    bool has_finished_child = false;
    graph.ForEachEdge(branch, [&](OpeningGraph::Edge edge) {
      const OpeningGraph::State child = graph.state(edge.child);
      whole = whole && child.analysed();
      has_finished_child = has_finished_child || child.finished();
      if (child.is_branch()) children_.Append(child.branch());
    });
    joints_.Change(number, [&](Joint& joint) {
      joint.first_child = first;
      joint.children = static_cast<uint16_t>(children_.size() - first);
      joint.whole = whole;
      joint.has_finished_child = has_finished_child;
    });
    if (!whole) continue;
    ForEachChild(number, [&](uint32_t child) {
      joints_.Change(child, [](Joint& joint) { ++joint.parents; });
    });
  }
  uint64_t links = 0;
  for (uint32_t number = 0; number < size(); ++number) {
    joints_.Change(number, [&](Joint& joint) {
      joint.first_parent = links;
      links += std::exchange(joint.parents, 0);
    });
  }
  parents_.Resize(links);
  for (uint32_t number = 0; number < size(); ++number) {
    if (!IsWhole(number)) continue;
    ForEachChild(number, [&](uint32_t child) {
      joints_.Change(
          child, [&](Joint& joint) { parents_.Set(joint.first_parent + joint.parents++, number); });
    });
  }
}

}  // namespace sumito
