// Where a game of self-play begins, by its game's OpeningDefaults. Stored jobs depend on the order
// in which these draw their random numbers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/random/random.h"
#include "core/rules/game_info.h"

namespace sumito {

// The first two layouts, which people play most, get two fifths of the games on top of their share.
inline const Layout& DrawSelfPlayLayout(const GameInfo& game, Random& random) {
  if (!game.openings.all_layouts) return game.layouts.front();
  const size_t all = game.layouts.size();
  const size_t choices = random.Below(5) < 2 ? std::min<size_t>(2, all) : all;
  return game.layouts[random.Below(choices)];
}

// How many random plies to play from the layout.
inline uint32_t DrawSelfPlayPlies(const GameInfo& game, Random& random) {
  const OpeningDefaults& openings = game.openings;
  const uint32_t rounds =
      openings.min_self_play_rounds +
      random.Below(openings.max_self_play_rounds - openings.min_self_play_rounds + 1);
  if (openings.plies_per_round == 1) return rounds;
  return rounds * openings.plies_per_round + random.Below(openings.plies_per_round);
}

}  // namespace sumito
