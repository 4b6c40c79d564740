#include "core/records/transcript.h"

#include <algorithm>

#include "core/games/games.h"
#include "core/records/apgn.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// Empty if the record gives no position.
std::string_view StartText(const GameText& game) {
  const std::string_view fen = game.Tag("FEN");
  return fen.empty() ? game.Tag("Position") : fen;
}

const Rules* GameNamedBy(std::string_view variant) {
  if (variant.empty()) return nullptr;
  for (const Rules* rules : AllGames()) {
    if (EqualsIgnoreCase(variant, rules->name())) return rules;
  }
  return nullptr;
}

absl::StatusOr<const Rules*> ChooseRules(const GameText& game, const RecordDefaults& defaults) {
  const Rules* named = IdentifyGame(game);
  if (defaults.rules != nullptr &&
      (named == nullptr || named == defaults.rules || StartText(game).empty() ||
       defaults.rules->ParsePosition(StartText(game)).ok())) {
    return defaults.rules;
  }
  if (named != nullptr) return named;
  for (const Rules* rules : AllGames()) {
    if (!defaults.layout.empty() && FindRecordedLayout(*rules, defaults.layout).ok()) return rules;
  }
  if (game.Tag("Variant").empty()) return AllGames().front();
  return BadInput("the Variant {} is no game or layout that Sumito knows; --game says what it is",
                  Quote(game.Tag("Variant")));
}

absl::StatusOr<Position> ChooseStart(const GameText& game, const Rules& rules,
                                     const RecordDefaults& defaults) {
  if (const std::string_view text = StartText(game); !text.empty())
    return rules.ParsePosition(text);
  if (!defaults.layout.empty()) return FindRecordedLayout(rules, defaults.layout);
  if (!defaults.fen.empty() && defaults.rules == &rules) return rules.ParsePosition(defaults.fen);
  const std::string_view variant = game.Tag("Variant");
  if (variant.empty() || GameNamedBy(variant) != nullptr) return rules.DefaultStart();
  absl::StatusOr<Position> layout = FindRecordedLayout(rules, variant);
  if (layout.ok()) return layout;
  if (!IsApgn(game)) return rules.DefaultStart();
  return BadInput("the layout {} needs a Position tag, or --fen or --layout", Quote(variant));
}

}  // namespace

const Rules* IdentifyGame(const GameText& game) {
  if (const Rules* named = GameNamedBy(game.Tag("Variant"))) return named;
  const std::string_view fen = game.Tag("FEN");
  if (!fen.empty()) {
    for (const Rules* rules : AllGames()) {
      if (rules->ParsePosition(fen).ok()) return rules;
    }
  }
  return IsApgn(game) ? &ApgnRules() : nullptr;
}

bool WhiteMovesFirst(const GameText& game) {
  if (const std::string_view said = game.Tag("FirstPlayer"); !said.empty())
    return !EqualsIgnoreCase(said, "black");
  const std::string_view fen = game.Tag("FEN");
  return fen.find('P') != std::string_view::npos;
}

absl::Status CheckRecordedPlies(size_t plies) {
  constexpr size_t kMaxPlies = 20'000;
  return plies <= kMaxPlies ? absl::OkStatus()
                            : BadInput("the game has more than the limit of {} plies", kMaxPlies);
}

absl::StatusOr<GameState> ReplayText(const GameText& game, const RecordDefaults& defaults) {
  if (!game.problem().empty()) return BadInput("{}", game.problem());
  if (game.ResultsDisagree())
    return BadInput("the Result tag and the result after the moves disagree");
  SUMITO_ASSIGN_OR_RETURN(const Rules* rules, ChooseRules(game, defaults));
  const auto tag_or = [&](std::string_view tag, std::string_view otherwise) {
    return game.Tag(tag).empty() ? otherwise : game.Tag(tag);
  };
  SUMITO_ASSIGN_OR_RETURN(Position start, ChooseStart(game, *rules, defaults));
  SUMITO_ASSIGN_OR_RETURN(
      start.blocked_rule,
      ParseBlockedRule(tag_or("Blocked", BlockedRuleName(defaults.blocked_rule))));
  SUMITO_ASSIGN_OR_RETURN(const Notation notation,
                          ParseNotation(tag_or("Notation", NotationName(defaults.notation))));
  const size_t plies = std::min(game.move_count(), defaults.max_plies);
  SUMITO_RETURN_IF_ERROR(CheckRecordedPlies(plies));
  GameState state(*rules, start, /*max_plies=*/0);
  for (size_t ply = 0; ply < plies; ++ply) {
    const absl::StatusOr<Move> move = rules->ParseMove(state.position(), game.move(ply), notation);
    if (!move.ok()) {
      return Within(fmt::format("move {} (ply {})", state.position().move_number, ply + 1),
                    move.status());
    }
    state.Play(*move);
  }
  return state;
}

absl::StatusOr<GameState> ReplayTextOf(const Rules& rules, const GameText& game,
                                       RecordDefaults defaults) {
  // Games with the same board share their position text.
  const Rules* named = IdentifyGame(game);
  const bool fits = GameNamedBy(game.Tag("Variant")) == nullptr && !StartText(game).empty() &&
                    rules.ParsePosition(StartText(game)).ok();
  if (named != nullptr && named != &rules && !fits)
    return BadInput("it is a game of {}, not {}", named->name(), rules.name());
  defaults.rules = &rules;
  return ReplayText(game, defaults);
}

Winners RecordedWinners(const GameText& game, const GameState& played) {
  if (played.ending() == Ending::kRules) return played.winners();
  Winners winners = 0;
  for (const std::string_view letter : Words(game.Tag("WinningSides"))) {
    const int side = Lower(letter[0]) - 'a';
    if (side >= 0 && side < played.rules().info().sides) winners |= 1 << side;
  }
  for (Winners claimed = 1; winners == 0 && claimed <= AllSides(2); ++claimed) {
    if (game.Result() == ResultText(claimed)) winners = claimed;
  }
  return winners;
}

std::array<std::string, 2> RecordedPlayers(const GameText& game) {
  std::array players = {std::string(game.Tag("Black")), std::string(game.Tag("White"))};
  if (WhiteMovesFirst(game)) std::swap(players[0], players[1]);
  const std::string_view winner = game.Tag("Winner");
  if (!winner.empty() && ((game.Result() == "1-0" && winner == players[1]) ||
                          (game.Result() == "0-1" && winner == players[0]))) {
    std::swap(players[0], players[1]);
  }
  for (std::string& player : players) {
    if (player.empty()) player = "?";
  }
  return players;
}

std::string_view ResultText(Winners winners) {
  if (winners == 0) return "*";
  if ((winners & 1) == 0) return "0-1";
  return winners == 1 ? "1-0" : "1/2-1/2";
}

}  // namespace sumito
