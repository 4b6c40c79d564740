// Where strength may fall all at once, as when a value switches off part of a search.
#pragma once

#include <algorithm>
#include <span>

#include "coordinator/stats/tuning/contrast.h"

namespace sumito {

// The prior on the Elo that is lost there.
inline constexpr double kBrinkFall = 200;
inline constexpr double kBrinkDeviation = 100;

// It lies between two values that were tried. If they are equal, there is none.
struct Brink {
  double safe = 0;
  double fallen = 0;
  // The log of the evidence for a brink anywhere, less that for one here, where it fits best.
  double log_discount = 0;

  // The chance that this value is past it.
  double Past(double value) const {
    return safe == fallen ? 0 : std::clamp((value - safe) / (fallen - safe), 0.0, 1.0);
  }
  void Transfer(auto& archive) { archive(safe, fallen, log_discount); }
};

// Where a fall toward `side`, -1 or 1, adds most to a parabola of about this depth.
Brink FindBrink(const Region& region, std::span<const Contrast> contrasts, double depth, int side);

}  // namespace sumito
