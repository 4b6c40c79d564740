// Anything that can choose a move.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "core/search/searcher.h"
#include "eval/engines/built_in.h"
#include "eval/records/records.h"

namespace sumito {

struct GameSetup {
  const Variant& variant;
  SearchLimits limits;  // With a full clock.
  uint64_t seed = 0;
  const Settings& overrides;
  int64_t timeout_ms = 0;
  // When another thread sets this, the player returns soon and its reply is ignored.
  const std::atomic<bool>* abort = nullptr;
  // Where to keep the conversation with a UAI engine, or null.
  std::string* log = nullptr;
  // The most lines that a turn will ask for.
  size_t lines = 1;
};

struct Turn {
  const GameState& state;
  const SearchLimits& own;    // With what is left of the clock.
  const SearchLimits& other;  // The next side's.
  int64_t margin_ms = 0;
  uint32_t moves_to_go = 0;  // Until the mover gets more time, counting this one. 0 is never.
  // Asks for lines as well as a move. A player that cannot rank moves is asked only for its best.
  const LineRequest* wanted = nullptr;
};

struct Reply {
  Move move = kNoMove;
  int16_t score = kNoScore;
  // Of the search, or 0 if the player does not say.
  uint32_t depth = 0;
  uint64_t nodes = 0;
  // If they were asked for: the last that it gave for each move.
  std::vector<SearchLine> lines;
  // Anything but NORMAL forfeits the game.
  v1::Termination fault = v1::NORMAL;
  std::string reason;
};

// Used by one thread, for one game after another.
class Player {
 public:
  virtual ~Player() = default;

  // An error means that this player cannot play here at all. A fault loses only this game.
  virtual absl::StatusOr<Reply> NewGame(const GameSetup& setup) = 0;

  // Returns a legal move or a fault. The game is not over.
  virtual Reply Choose(const Turn& turn) = 0;

  // After NewGame(): whether it claims to give several lines, and to choose among given moves.
  virtual bool RanksMoves() const { return false; }
};

}  // namespace sumito
