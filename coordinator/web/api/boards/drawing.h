// What a page needs to draw a game without knowing its rules. Places are [x, y], in cell widths
// from the centre of the board, with y downwards.
#pragma once

#include "coordinator/report/json.h"
#include "core/rules/rules.h"

namespace sumito {

// The shape, and each cell's name and place.
Json DrawBoard(const Rules& rules);
// `cells` has a character for each of the board's: '.', '#' or the number of a seat.
Json DrawPosition(const Rules& rules, const Position& position);
// One step for each piece that a legal move shifts or adds.
Json DrawMove(const Rules& rules, const Position& before, Move move);
// Its text, its `steps`, the `seat` that plays it and the `number` of the turn.
Json DescribeMove(const Rules& rules, const Position& before, Move move);

}  // namespace sumito
