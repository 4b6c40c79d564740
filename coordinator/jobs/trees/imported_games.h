// Making and reading the files of recorded games that jobs name.
#pragma once

#include <string>

#include "absl/functional/function_ref.h"
#include "coordinator/jobs/trees/trees.pb.h"
#include "core/records/pgn_reader.h"
#include "eval/records/records.h"

namespace sumito {

inline constexpr uint32_t kImportedGamesVersion = 1;

// Sets the start, the moves and the winners. `played` is what `text` replays to.
void ImportMoves(const GameText& text, const GameState& played, v1::ImportedGames::Game& game);
// Adds what annotating needs. `text` must have its source.
void ImportText(const GameText& text, Notation usual, v1::ImportedGames::Game& game);

absl::StatusOr<v1::ImportedGames> ParseImportedGames(const std::string& bytes);

// Checks that every move is legal. Play goes on through repetitions and past any ply limit.
absl::StatusOr<GameState> ReplayImported(const Variant& variant,
                                         const v1::ImportedGames::Game& game);

// Visits each game of a file that has moves, or could have.
absl::Status ForEachImportedGame(
    const Variant& variant, const std::string& bytes,
    absl::FunctionRef<void(const v1::ImportedGames::Game&, const GameState&)> visit);

}  // namespace sumito
