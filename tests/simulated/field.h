// Players of known strengths, to race.
#pragma once

#include <algorithm>
#include <string_view>

#include "coordinator/stats/choosing/race.h"
#include "tests/simulated/landscape.h"

namespace sumito {

// Elo, in random order, for a margin of `margin`:
//   spread  normal, with a deviation of three margins
//   ladder  steps of just over a margin
//   close   one is just over a margin above all the rest, which is where an error is likeliest
//   equal   all the same
inline std::vector<double> MakeField(std::string_view kind, uint32_t players, double margin,
                                     Random& random) {
  std::vector<double> elo(players);
  for (uint32_t i = 0; i < players; ++i) {
    if (kind == "spread") elo[i] = 3 * margin * DrawNormal(random);
    if (kind == "ladder") elo[i] = -1.01 * margin * i;
    if (kind == "close") elo[i] = i == 0 ? 1.01 * margin : 0;
  }
  random.Shuffle(std::span(elo));
  return elo;
}

inline Race RunRace(const Race::Settings& settings, std::span<const double> elo, Random& random) {
  Race race(settings);
  while (!race.decided()) {
    const Race::Pairing pairing = race.Plan(race.folded());
    race.Fold(PlayPair(elo[pairing.first] - elo[pairing.second], random));
  }
  return race;
}

}  // namespace sumito
