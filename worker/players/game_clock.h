// One side's time in a game.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/search/searcher.h"

namespace sumito {

class GameClock {
 public:
  GameClock() = default;
  // `limits` have a full clock, if any. It is added again after each `period_moves`, unless that is
  // 0.
  GameClock(const SearchLimits& limits, uint32_t period_moves)
      : limits_(limits),
        period_ms_(limits.clock_ms),
        period_moves_(period_moves),
        moves_to_go_(period_moves) {}

  // With what is left of the clock.
  const SearchLimits& limits() const { return limits_; }
  // Until the period ends, counting the next. 0 if there are no periods.
  uint32_t moves_to_go() const { return moves_to_go_; }

  // Whether a flag has fallen is the caller's to judge. Here it is raised again, since a clock of 0
  // would mean no clock.
  void ChargeMove(int64_t spent_ms) {
    if (limits_.clock_ms == 0) return;
    limits_.clock_ms = std::max<int64_t>(1, limits_.clock_ms - spent_ms) + limits_.increment_ms;
    if (period_moves_ > 0 && --moves_to_go_ == 0) {
      limits_.clock_ms += period_ms_;
      moves_to_go_ = period_moves_;
    }
  }

 private:
  SearchLimits limits_;
  int64_t period_ms_ = 0;
  uint32_t period_moves_ = 0;
  uint32_t moves_to_go_ = 0;
};

}  // namespace sumito
