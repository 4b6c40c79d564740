// The registry of games.
#pragma once

#include <span>
#include <string_view>

#include "core/rules/rules.h"

// Calls X with the type of each game. The types are declared in core/games/game_types.h.
#define SUMITO_FOR_EACH_GAME(X) \
  X(Ataxx)                      \
  X(Ataxx8)                     \
  X(Dominate)                   \
  X(Hexxagon)                   \
  X(Abalone)                    \
  X(TeamAbalone<3>)             \
  X(TeamAbalone<4>)             \
  X(TeamAbalone<5>)             \
  X(TeamAbalone<6>)

namespace sumito {

std::span<const Rules* const> AllGames();

// An error lists the known games.
absl::StatusOr<const Rules*> FindGame(std::string_view name);

}  // namespace sumito
