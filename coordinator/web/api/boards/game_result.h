// Who won a game and why, in words.
#pragma once

#include <span>
#include <string>

#include "coordinator/report/json_text.h"
#include "eval/records/records.h"

namespace sumito {

// Whether the counts alone cannot say why it ended.
bool NeedsLastPosition(const Variant& variant, const v1::Outcome& outcome);

// `result`, such as "White won", and `why`. `last` may be null unless NeedsLastPosition().
// `players` are by side, and needed only for a forfeit.
Json DescribeResult(const Rules& rules, const v1::Outcome& outcome, const Position* last,
                    std::span<const std::string> players);
// The same for a game on a board, or null while it goes on.
Json DescribeResult(const GameState& state);

}  // namespace sumito
