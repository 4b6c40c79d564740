// From a unit's games to the table that ratings are fitted on.
#pragma once

#include "coordinator/jobs/unit_job.h"

namespace sumito {

// `a` is the player that took each side in turn, and `b` the one that took the rest.
inline void AddPair(const v1::UnitSummary& unit, uint32_t a, uint32_t b, ResultTable& table) {
  for (int side = 0; side < unit.games_size(); ++side) {
    const double score = static_cast<double>(unit.games(side).points(side)) / kGamePoints;
    if (side == 1 && table.sides() == 2) {
      table.AddGame(b, a, 1 - score);
    } else {
      table.AddGame(a, b, score);
    }
  }
  table.NoteUnit(a, b, static_cast<double>(PairPoints(unit)) / kGamePoints);
}

}  // namespace sumito
