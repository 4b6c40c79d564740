// Moves as a user types them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/rules/game_state.h"

namespace sumito {

// An error lists the legal moves.
absl::StatusOr<Move> ParseTypedMove(const Rules& rules, const Position& position,
                                    std::string_view text);

// Plays moves that are separated by spaces or commas, and may be numbered as in PGN. An error gives
// the ply too.
absl::StatusOr<GameState> PlayLine(const Rules& rules, const Position& start,
                                   std::string_view line);

// Between spaces.
std::string FormatLine(const Rules& rules, std::span<const Move> moves);

// With move numbers, as in PGN: "3... a2 4. g3".
std::string FormatNumberedLine(const Rules& rules, Position position, std::span<const Move> moves,
                               Notation notation = Notation::kAbaPro);

}  // namespace sumito
