// One position of an opening tree, and one move of its imported games, as they are stored.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>

#include "core/rules/rules.h"
#include "core/search/searcher.h"

namespace sumito {

// What the rules alone show, taking endless play as a draw.
struct Proof {
  static constexpr int16_t kUnproven = -32768;
  static constexpr uint8_t kTooLong = 255;

  // For the mover: 0 for a draw, and kWinScore - n for a win within n plies.
  int16_t value = kUnproven;
  // For a win or a loss: the most plies until the game ends or its move clock starts again. It is
  // kTooLong if the clock could run out later on.
  uint8_t clock_plies = 0;

  bool exists() const { return value != kUnproven; }
  // Whether it exists, and the game's move clock cannot turn it into a draw from `clock` on.
  bool HoldsAt(const Rules& rules, uint32_t clock) const;
};

// Scores and results are the mover's.
struct TreeNode {
  Bitboard black = 0;  // In the canonical orientation.
  Bitboard white = 0;
  uint64_t key = 0;
  uint64_t best = 0;    // The key of the position to move to, or 0.
  uint64_t parent = 0;  // The key of the one before it on a shortest path, or 0.
  uint32_t size = 1;    // The nodes whose shortest path from the root ends through this one.
  int16_t score = 0;    // From its own search.
  int16_t value = 0;    // Backed up.
  uint16_t ply = 0;     // On the shortest path.
  uint16_t wins = 0;    // Of its playouts.
  uint16_t draws = 0;
  uint16_t losses = 0;
  uint8_t seat = 0;
  std::array<uint8_t, 2> ejected{};
  bool expanded = false;
  int16_t proven = Proof::kUnproven;
  uint8_t clock_plies = 0;
  uint8_t analyst = 0;  // Which of the job's engines gave `score`.

  Proof proof() const { return {proven, clock_plies}; }
  // `root` supplies the blocked cells and the rule for a stuck side.
  Position ToPosition(const Position& root) const;
  bool operator<(const TreeNode& other) const { return key < other.key; }
};

static_assert(sizeof(TreeNode) == 64);

// The games in which a move was made, counting only a game's first visit to the position.
struct PlayedMove {
  uint64_t key = 0;   // The position's.
  uint64_t move = 0;  // From MoveNamer, or 0 for the games that ended there.
  uint32_t games = 0;
  uint32_t wins = 0;  // The mover's.
  uint32_t draws = 0;
  uint32_t losses = 0;

  void Add(const PlayedMove& other);
  bool operator<(const PlayedMove& other) const {
    return key != other.key ? key < other.key : move < other.move;
  }
};

static_assert(sizeof(PlayedMove) == 32);

// Names a position's moves alike in all its orientations. Where the position is itself symmetric,
// twin moves keep names of their own.
class MoveNamer {
 public:
  MoveNamer(const Rules& rules, const Position& position);

  uint64_t key() const { return key_; }
  uint64_t NameOfMoveTo(const Position& child) const;

 private:
  const Symmetry* symmetry_;
  uint64_t key_;
};

// What a child's value is worth to its parent. A forced end moves one ply further away.
inline int ValueFromChild(int value) {
  if (std::abs(value) <= kMaxEvaluation + 1) return -value;
  return value > 0 ? 1 - value : -1 - value;
}

// The score of a finished position, for its mover.
inline int16_t FinalScore(Winners winners, int seat) {
  return static_cast<int16_t>(kWinScore * (PointsOf(winners, seat) / (kGamePoints / 2) - 1));
}

}  // namespace sumito
