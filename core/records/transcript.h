// From a game's text to its checked moves.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/records/pgn_reader.h"
#include "core/rules/game_state.h"

namespace sumito {

// What to assume where a record does not say.
struct RecordDefaults {
  // Null: the game whose position the FEN tag holds, or else Ataxx.
  const Rules* rules = nullptr;
  // Empty: the game's first layout.
  std::string fen;
  BlockedRule blocked_rule = BlockedRule::kPass;
  Notation notation = Notation::kAbaPro;
};

// The game that a record's Variant or FEN tag names, or null if it is not one of ours.
const Rules* IdentifyGame(const GameText& game);

// Plays every move, with no ply limit and on through repetitions. An error names the move number.
absl::StatusOr<GameState> ReplayText(const GameText& game, const RecordDefaults& defaults);

// "1-0", "0-1", "1/2-1/2" or "*". With more than two sides, "1-0" is a win for the first side
// alone, and "1/2-1/2" one that it shares.
std::string_view ResultText(Winners winners);

}  // namespace sumito
