// Choosing a move by search, for code that learns the game and evaluation at run time.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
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

// A move with the play that is expected to follow it.
struct SearchLine {
  std::vector<Move> moves;
  int score = 0;  // For the mover.
  int depth = 0;
};

// Which of a position's moves to give lines for.
struct LineRequest {
  size_t count = 1;
  // The legal moves to choose among. Empty is all.
  std::vector<Move> moves;
  // One of those that gets a line even if it is not among the best `count`.
  Move also = kNoMove;
  // No pruning, reduction or extension, so that each score is that of minimax to the depth.
  bool full_width = false;
  // Called after each depth, with the nodes so far.
  std::function<void(std::span<const SearchLine>, uint64_t nodes)> on_depth;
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

  // The lines of the last depth that was finished, best first. They share the limits. A searcher
  // that cannot rank moves gives none.
  virtual std::vector<SearchLine> RankMoves(const GameState& /*state*/,
                                            const SearchLimits& /*limits*/,
                                            const SearchControl& /*control*/,
                                            const LineRequest& /*request*/) {
    return {};
  }
};

}  // namespace sumito
