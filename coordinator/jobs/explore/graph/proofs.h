// What the finished positions of a graph prove. No engine's word counts.
#pragma once

#include <cstdint>

#include "coordinator/jobs/explore/graph/skeleton.h"
#include "coordinator/jobs/trees/tree_node.h"

namespace sumito {

// A node is won if its mover can force a finished win. It is drawn if neither side could force a
// win even were every open leaf won for that side.
class Proofs {
 public:
  explicit Proofs(const Skeleton& skeleton);

  Proof Of(OpeningGraph::State node) const {
    if (node.finished()) return {node.score()};
    return skeleton_.IsWhole(node) ? proofs_[node.branch()] : Proof();
  }

 private:
  void ProveDraws();
  void ProveWins();

  const Skeleton& skeleton_;
  PagedArray<Proof> proofs_;
};

}  // namespace sumito
