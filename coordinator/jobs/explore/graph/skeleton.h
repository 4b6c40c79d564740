// The branches of a graph and the links between them, as they were at one moment.
#pragma once

#include <cstdint>

#include "coordinator/jobs/explore/graph/opening_graph.h"

namespace sumito {

// A branch is *whole* once it and all its children are analysed. Until then it counts as a leaf.
// The graph may go on growing, and then its new branches are not whole.
class Skeleton {
 public:
  explicit Skeleton(const OpeningGraph& graph);

  const OpeningGraph& graph() const { return graph_; }
  size_t size() const { return joints_.size(); }

  bool IsWhole(uint32_t branch) const { return branch < size() && joints_[branch].whole; }
  bool IsWhole(OpeningGraph::State node) const {
    return node.is_branch() && IsWhole(node.branch());
  }

  bool HasFinishedChild(uint32_t branch) const { return joints_[branch].has_finished_child; }

  // Those of its children that are branches, in the order of their nodes.
  void ForEachChild(uint32_t branch, auto visit) const {
    const Joint joint = joints_[branch];
    for (uint32_t i = 0; i < joint.children; ++i) visit(children_[joint.first_child + i]);
  }
  // Those of its parents that are whole.
  void ForEachParent(uint32_t branch, auto visit) const {
    const Joint joint = joints_[branch];
    for (uint32_t i = 0; i < joint.parents; ++i) visit(parents_[joint.first_parent + i]);
  }

 private:
  struct Joint {
    uint64_t first_child = 0;
    uint64_t first_parent = 0;
    uint32_t parents = 0;
    uint16_t children = 0;
    bool whole = false;
    bool has_finished_child = false;
  };

  const OpeningGraph& graph_;
  PagedArray<Joint> joints_;
  PagedArray<uint32_t> children_;
  PagedArray<uint32_t> parents_;
};

}  // namespace sumito
