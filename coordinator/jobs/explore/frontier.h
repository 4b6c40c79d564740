// Which leaves of a tree most deserve a closer look.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "coordinator/jobs/explore/graph/minimax.h"
#include "coordinator/jobs/explore/graph/proofs.h"

namespace sumito {

// A line costs `ply_cost` for each ply, plus the value that each side gives away along it (drop-out
// expansion; Lincke, 2000).
class Frontier {
 public:
  struct Options {
    uint32_t from = 0;
    int ply_cost = 1;
    // With these, no line enters a proven node.
    const Proofs* proofs = nullptr;
    // For a proof that this seat wins: it plays only its best move, and any reply is free.
    std::optional<int> prover;
  };

  Frontier(const Skeleton& skeleton, const Minimax& values, const Options& options);

  // The analysed, unfinished leaves that `wanted` accepts, the cheapest first, at most `count`.
  std::vector<uint32_t> Cheapest(
      size_t count, absl::FunctionRef<bool(uint32_t, OpeningGraph::State)> wanted) const;

 private:
  bool IsOpen(OpeningGraph::State node) const {
    return !node.finished() && (options_.proofs == nullptr || !options_.proofs->Of(node).exists());
  }
  // Nothing if no line takes this step.
  std::optional<int> StepCost(uint32_t branch, int seat, uint32_t child, int child_value) const;

  const Skeleton& skeleton_;
  const Minimax& values_;
  Options options_;
  PagedArray<uint64_t> costs_;  // Of whole branches, from 1. 0 is out of reach.
};

}  // namespace sumito
