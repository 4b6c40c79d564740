// Choosing a move by search, for code that learns the game and evaluation at run time.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/rules/game_state.h"
#include "core/search/options.h"

namespace sumito {

inline constexpr int kMaxPly = 100;
// A win n plies from the root scores kWinScore - n.
inline constexpr int kWinScore = 30000;
inline constexpr int kMaxEvaluation = 20000;
// The score at which the odds of winning are e to 1.
inline constexpr int kScoreScale = 400;

constexpr bool IsDecisive(int score) { return score > kMaxEvaluation || score < -kMaxEvaluation; }

// Zero is no limit. The first ply is searched whatever the limits.
struct SearchLimits {
  uint64_t nodes = 0;
  int depth = 0;
  int64_t movetime_ms = 0;
  int64_t clock_ms = 0;  // Left on the mover's clock.
  int64_t increment_ms = 0;
};

struct SearchResult {
  Move move = kNoMove;
  int score = 0;  // For the mover.
  int depth = 0;
  uint64_t nodes = 0;
};

struct SearchControl {
  // Another thread may set this to end the search.
  const std::atomic<bool>* stop = nullptr;
  // Called after each depth, with the principal line.
  std::function<void(const SearchResult&, std::span<const Move>)> on_depth;
};

// Under node and depth limits, a result depends only on the searches since NewGame().
class Searcher {
 public:
  virtual ~Searcher() = default;

  // Forgets everything. `limits` are those that the game will be played under.
  virtual void NewGame(const SearchOptions& options, const SearchLimits& limits) = 0;

  // The position must have a legal move.
  virtual SearchResult Search(const GameState& state, const SearchLimits& limits,
                              const SearchControl& control) = 0;
};

}  // namespace sumito
