// Going through a stored tree from its root, in the orientation that a reader sees.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "coordinator/catalog/trees/stored_tree.h"

namespace sumito {

struct WalkOptions {
  uint64_t count = UINT64_MAX;
  // It visits no position at this ply. 0 is no limit.
  uint32_t max_ply = 0;
  // If not 0, it follows only the moves that this many games have.
  uint32_t min_games = 0;
  // Symmetric positions are visited once, and not once in each orientation.
  bool merge_images = true;
};

struct WalkStop {
  size_t index = 0;  // From 0, which is the root.
  // The earlier stop that it was reached from, and how.
  size_t parent = 0;
  Move move = kNoMove;
  uint32_t ply = 0;
  Position position;
  TreeEntry entry;
  std::vector<TreeMove> moves;
};

// Visits the root and the positions that the tree goes on from, those that matter most first: the
// nearest to the root, by moves that give little away or that many people play.
void WalkTree(const StoredTree& tree, const WalkOptions& options,
              absl::FunctionRef<void(const WalkStop&)> visit);

}  // namespace sumito
