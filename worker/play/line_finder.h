// Ranking a position's moves with any engine.
#pragma once

#include <vector>

#include "worker/players/player.h"

namespace sumito {

// Refuses a request for no lines, or for moves that are not legal. The game is not over.
absl::StatusOr<LineRequest> ToLineRequest(const v1::WantedLines& wanted, const GameState& state);

// Gives exactly the lines that `wanted` asks for, best first. For an engine that cannot rank moves
// itself, it searches the position after each one, each under the whole limit. The game is not
// over.
absl::StatusOr<std::vector<SearchLine>> FindLines(Player& player, GameSetup setup,
                                                  const GameState& state,
                                                  const LineRequest& wanted);

}  // namespace sumito
