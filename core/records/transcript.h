// From a game's text to its checked moves.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/records/pgn_reader.h"
#include "core/rules/game_state.h"

namespace sumito {

// What the user says about records. It comes before their Variant tags, and after all others.
struct RecordDefaults {
  // Null: the game that the tags name, or else the first that has `layout`, or else Ataxx.
  const Rules* rules = nullptr;
  // With neither this nor `layout`, the layout that the record names, or the game's first.
  std::string fen;
  BlockedRule blocked_rule = BlockedRule::kPass;
  Notation notation = Notation::kAbaPro;
  std::string layout;
  // The moves after this many are not looked at.
  size_t max_plies = SIZE_MAX;
};

// The game that a record's Variant, FEN or APGN tags name, or null if it is not one of ours.
const Rules* IdentifyGame(const GameText& game);

// Whether a record of one of our games calls the first player White: its FirstPlayer tag says so,
// or its FEN is in the letters of Fairy-Stockfish.
bool WhiteMovesFirst(const GameText& game);

// Refuses a game that is longer than any real one.
absl::Status CheckRecordedPlies(size_t plies);

// Plays every move, with no ply limit and on through repetitions. An error names the move number.
absl::StatusOr<GameState> ReplayText(const GameText& game, const RecordDefaults& defaults);

// The same, but refuses a record whose tags say that it is of another game.
absl::StatusOr<GameState> ReplayTextOf(const Rules& rules, const GameText& game,
                                       RecordDefaults defaults);

// How the moves end the game or else, what the record says.
Winners RecordedWinners(const GameText& game, const GameState& played);
// The first player's name and the second's, or "?". A Winner tag is trusted before the colours.
std::array<std::string, 2> RecordedPlayers(const GameText& game);

// "1-0", "0-1", "1/2-1/2" or "*". With more than two sides, "1-0" is a win for the first side
// alone, and "1/2-1/2" one that it shares.
std::string_view ResultText(Winners winners);

}  // namespace sumito
