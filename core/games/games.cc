#include "core/games/games.h"

#include <array>

#include "core/games/game_types.h"
#include "core/text/strings.h"

namespace sumito {

std::span<const Rules* const> AllGames() {
#define SUMITO_RULES_OF(G) &G::GetRules(),
  static const std::array kGames = {SUMITO_FOR_EACH_GAME(SUMITO_RULES_OF)};
#undef SUMITO_RULES_OF
  return kGames;
}

absl::StatusOr<const Rules*> FindGame(std::string_view name) {
  for (const Rules* rules : AllGames()) {
    if (EqualsIgnoreCase(rules->name(), name)) return rules;
  }
  std::vector<std::string> known;
  for (const Rules* rules : AllGames()) known.emplace_back(rules->name());
  return BadInput("unknown game {}; the games are: {}", Quote(name), Join(known, ", "));
}

}  // namespace sumito
