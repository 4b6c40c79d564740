// From a unit's games to the table that ratings are fitted on.
#pragma once

#include "coordinator/stats/ratings.h"
#include "core/rules/position.h"
#include "sumito/v1/store.pb.h"

namespace sumito {

// `a` is the player that took each side in turn, and `b` the one that took the rest. `points_of`
// gives a's points in the game where it took a side.
template <typename PointsOfSide>
void AddPair(PointsOfSide points_of, uint32_t a, uint32_t b, ResultTable& table) {
  uint32_t total = 0;
  for (int side = 0; side < table.sides(); ++side) {
    total += points_of(side);
    const double score = static_cast<double>(points_of(side)) / kGamePoints;
    if (side == 1 && table.sides() == 2) {
      table.AddGame(b, a, 1 - score);
    } else {
      table.AddGame(a, b, score);
    }
  }
  table.NoteUnit(a, b, static_cast<double>(total) / kGamePoints);
}

inline void AddPair(const v1::UnitSummary& unit, uint32_t a, uint32_t b, ResultTable& table) {
  AddPair([&](int side) { return unit.games(side).points(side); }, a, b, table);
}

}  // namespace sumito
