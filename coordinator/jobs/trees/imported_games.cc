#include "coordinator/jobs/trees/imported_games.h"

#include "core/records/transcript.h"
#include "core/text/strings.h"

namespace sumito {

void ImportMoves(const GameText& text, const GameState& played, v1::ImportedGames::Game& game) {
  game.set_start(played.rules().FormatPosition(played.start()));
  game.mutable_moves()->assign(AsBytes(played.moves()));
  game.set_winners(RecordedWinners(text, played));
}

void ImportText(const GameText& text, Notation usual, v1::ImportedGames::Game& game) {
  for (const std::string& player : RecordedPlayers(text)) game.add_players(ToUtf8(player));
  game.set_text(text.source());
  game.mutable_offsets()->Add(text.source_offsets().begin(), text.source_offsets().end());
  game.set_notation(std::string(NotationName(ParseNotation(text.Tag("Notation")).value_or(usual))));
}

absl::StatusOr<v1::ImportedGames> ParseImportedGames(const std::string& bytes) {
  v1::ImportedGames games;
  if (!games.ParseFromString(bytes) || games.version() == 0)
    return BadInput("the file is not a list of imported games");
  if (games.version() > kImportedGamesVersion) {
    return BadInput("the imported games have version {}, and this Sumito reads up to {}",
                    games.version(), kImportedGamesVersion);
  }
  return games;
}

absl::StatusOr<GameState> ReplayImported(const Variant& variant,
                                         const v1::ImportedGames::Game& game) {
  const size_t plies = game.moves().size() / sizeof(Move);
  SUMITO_RETURN_IF_ERROR(CheckRecordedPlies(plies));
  SUMITO_ASSIGN_OR_RETURN(const Position start, variant.Parse(game.start()));
  if (game.winners() > AllSides(2)) return BadInput("an imported game has an impossible result");
  GameState state(*variant.rules, start, /*max_plies=*/0);
  for (size_t ply = 0; ply < plies; ++ply) {
    const auto move = ValueAt<Move>(game.moves(), ply);
    if (state.ending() == Ending::kRules || move > kPass ||
        !variant.rules->IsLegal(state.position(), move)) {
      return BadInput("an imported game has an illegal move at ply {}", ply + 1);
    }
    state.Play(move);
  }
  return state;
}

absl::Status ForEachImportedGame(
    const Variant& variant, const std::string& bytes,
    absl::FunctionRef<void(const v1::ImportedGames::Game&, const GameState&)> visit) {
  SUMITO_ASSIGN_OR_RETURN(const v1::ImportedGames games, ParseImportedGames(bytes));
  for (const v1::ImportedGames::Game& game : games.games()) {
    if (game.start().empty()) continue;
    SUMITO_ASSIGN_OR_RETURN(const GameState state, ReplayImported(variant, game));
    visit(game, state);
  }
  return absl::OkStatus();
}

}  // namespace sumito
