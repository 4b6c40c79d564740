// One position of an opening tree.
#pragma once

#include <array>
#include <cstdint>

#include "core/rules/position.h"

namespace sumito {

// A node as it is stored. Scores and results are the mover's.
struct TreeNode {
  Bitboard black = 0;  // In the canonical orientation.
  Bitboard white = 0;
  uint64_t key = 0;
  uint64_t best = 0;  // The key of the position to move to, or 0.
  uint32_t size = 1;  // The nodes whose shortest path from the root ends through this one.
  int16_t score = 0;  // From its own search.
  int16_t value = 0;  // Backed up.
  uint16_t ply = 0;   // On the shortest path.
  uint16_t wins = 0;  // Of its playouts.
  uint16_t draws = 0;
  uint16_t losses = 0;
  uint8_t seat = 0;
  std::array<uint8_t, 2> ejected{};
  bool expanded = false;
  // In a snapshot: one more than the index of the node before it on a shortest path. 0 for the
  // root, and throughout a tree from version 1 of the store.
  uint32_t parent = 0;

  // `root` supplies the blocked cells and the rule for a stuck side.
  Position ToPosition(const Position& root) const;
};

static_assert(sizeof(TreeNode) == 56);

// What a child's value is worth to its parent. A forced end moves one ply further away.
int ValueFromChild(int value);

}  // namespace sumito
