// Playing one game between players, with clocks, forfeits and adjudication.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "worker/players/game_clock.h"
#include "worker/players/player.h"

namespace sumito {

struct Entrant {
  Player* player = nullptr;  // One player may take several sides.
  SearchLimits limits;
  const Settings* overrides = nullptr;
  uint32_t period_moves = 0;
  // The game's record gets the depth, nodes and time of each move if any entrant asks.
  bool measured = false;
};

class Referee {
 public:
  // `abort` is set by another thread to abandon the game.
  Referee(const Variant& variant, const v1::Conditions& conditions, const std::atomic<bool>& abort)
      : variant_(variant), conditions_(conditions), abort_(abort) {}

  // Continues from `state`, whose moves so far are the opening. `entrants` are by side. Fills in
  // all of `record` but the start and the engines. An error means that the game could not be held.
  absl::Status Play(GameState state, std::span<const Entrant> entrants, uint64_t seed,
                    v1::GameRecord& record) const;

  // One search, outside any game.
  absl::StatusOr<Reply> Consult(const GameState& state, const Entrant& entrant) const;

 private:
  absl::StatusOr<Reply> Prepare(const Entrant& entrant, uint64_t seed, std::string* log) const;
  // Asks for a move, and charges the time to `clock`. `efforts` may be null.
  static Reply TimedChoice(Player& player, const Turn& turn, GameClock& clock,
                           v1::Efforts* efforts);
  int64_t margin_ms() const { return conditions_.has_margin_ms() ? conditions_.margin_ms() : 100; }

  const Variant& variant_;
  const v1::Conditions& conditions_;
  const std::atomic<bool>& abort_;
};

}  // namespace sumito
