#include "core/records/transcript.h"

#include "core/games/games.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

absl::StatusOr<const Rules*> ChooseRules(const GameText& game, const Rules* assumed) {
  if (const std::string_view variant = game.Tag("Variant"); !variant.empty()) {
    if (const auto named = FindGame(variant); named.ok() || IdentifyGame(game) == nullptr)
      return named;
  }
  if (assumed != nullptr) return assumed;
  const Rules* found = IdentifyGame(game);
  return found != nullptr ? found : AllGames().front();
}

}  // namespace

const Rules* IdentifyGame(const GameText& game) {
  const std::string_view variant = game.Tag("Variant");
  const std::string_view fen = game.Tag("FEN");
  for (const Rules* rules : AllGames()) {
    if (EqualsIgnoreCase(variant, rules->name())) return rules;
  }
  for (const Rules* rules : AllGames()) {
    if (!fen.empty() && rules->ParsePosition(fen).ok()) return rules;
  }
  return nullptr;
}

absl::StatusOr<GameState> ReplayText(const GameText& game, const RecordDefaults& defaults) {
  if (!game.problem().empty()) return BadInput("{}", game.problem());
  SUMITO_ASSIGN_OR_RETURN(const Rules* rules, ChooseRules(game, defaults.rules));
  const auto tag_or = [&](std::string_view tag, std::string_view otherwise) {
    return game.Tag(tag).empty() ? otherwise : game.Tag(tag);
  };
  const bool assumed = defaults.rules == rules && !defaults.fen.empty();
  SUMITO_ASSIGN_OR_RETURN(
      Position start,
      rules->ParsePosition(tag_or("FEN", assumed ? defaults.fen : rules->info().layouts[0].fen)));
  SUMITO_ASSIGN_OR_RETURN(
      start.blocked_rule,
      ParseBlockedRule(tag_or("Blocked", BlockedRuleName(defaults.blocked_rule))));
  SUMITO_ASSIGN_OR_RETURN(const Notation notation,
                          ParseNotation(tag_or("Notation", NotationName(defaults.notation))));
  if (game.move_count() > 20'000)
    return BadInput("the game has more than the limit of 20000 plies");
  GameState state(*rules, start, /*max_plies=*/0);
  for (size_t ply = 0; ply < game.move_count(); ++ply) {
    const absl::StatusOr<Move> move = rules->ParseMove(state.position(), game.move(ply), notation);
    if (!move.ok()) {
      return Within(fmt::format("move {} (ply {})", state.position().move_number, ply + 1),
                    move.status());
    }
    state.Play(*move);
  }
  return state;
}

std::string_view ResultText(Winners winners) {
  if (winners == 0) return "*";
  if ((winners & 1) == 0) return "0-1";
  return winners == 1 ? "1-0" : "1/2-1/2";
}

}  // namespace sumito
