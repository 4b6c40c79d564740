// How each node of a graph is reached from the root.
#pragma once

#include <cstdint>
#include <optional>

#include "coordinator/jobs/explore/graph/skeleton.h"

namespace sumito {

// All of it is for analysed nodes. Paths go through analysed branches only.
class ShortestPaths {
 public:
  explicit ShortestPaths(const Skeleton& skeleton);

  uint16_t PlyOf(uint32_t node) const {
    return node == 0 ? 0 : static_cast<uint16_t>(visits_[parents_[node] - 1].ply + 1);
  }

  // The other two need this first.
  void Measure();
  // The nodes that a breadth-first search finds through this one, itself included.
  uint32_t SizeOf(OpeningGraph::State node) const {
    return node.is_branch() ? visits_[node.branch()].size : 1;
  }
  // The lowest key among the parents that are nearest the root, or 0 for the root.
  uint64_t ParentKeyOf(uint32_t node) const {
    return node == 0 ? 0 : skeleton_.graph().branch(parents_[node] - 1).key;
  }

 private:
  struct Visit {
    uint32_t rank = 0;  // From 1, in breadth-first order.
    uint32_t size = 0;
    uint16_t ply = 0;
  };

  // Gives each node the parent of least merit, among those that have one.
  template <typename MeritOf>
  void ChooseParents(MeritOf merit_of);

  const Skeleton& skeleton_;
  PagedArray<Visit> visits_;
  PagedArray<uint32_t> order_;
  PagedArray<uint32_t> parents_;  // By node: one more than a branch's number.
};

}  // namespace sumito
