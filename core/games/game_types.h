// From a game chosen at run time to its compile-time type.
#pragma once

#include <cstdlib>
#include <type_traits>

#include "core/games/abalone/abalone.h"
#include "core/games/abalone/team_abalone.h"
#include "core/games/cloning/cloning.h"
#include "core/games/games.h"

namespace sumito {

// Returns visit(std::type_identity<G>()) for the game G whose rules these are.
template <typename Visit>
auto WithGame(const Rules& rules, Visit visit) {
#define SUMITO_VISIT_GAME(G) \
  static_assert(Game<G>);    \
  if (&rules == &G::GetRules()) return visit(std::type_identity<G>());
  SUMITO_FOR_EACH_GAME(SUMITO_VISIT_GAME)
#undef SUMITO_VISIT_GAME
  std::abort();  // Rules come only from the registry.
}

}  // namespace sumito
