// How little of the search a move deserves, as formulas of the options.
#pragma once

#include <algorithm>

#include "core/games/game.h"
#include "core/search/heuristics.h"
#include "core/search/options.h"

namespace sumito {

// What is known of a move before it is searched.
struct MoveStanding {
  int tried;  // Moves searched before it.
  int gap;    // How far its ordering score is below the best.
  int history;
};

// Whether a node that is `lead` above beta needs no search. Scores swing more as a game goes on.
constexpr bool IsReverseFutile(const SearchOptions& options, int depth, int phase, int lead) {
  const int margin = options.rfp_margin + options.rfp_phase * phase / kLastPhase;
  return depth <= options.rfp_depth && lead >= options.rfp_base + margin * depth;
}

// Late-move and futility pruning, at a node that is `deficit` below alpha.
constexpr bool IsFutile(const SearchOptions& options, int depth, const MoveStanding& move,
                        int deficit) {
  return move.tried >= options.lmp_base + options.lmp_growth * depth * depth / 10 ||
         move.gap >= options.gap_base + options.gap_growth * depth ||
         (depth <= options.futility_depth && deficit >= options.futility_margin * depth);
}

// In plies. It never takes a move straight to the horizon.
constexpr int LateMoveReduction(const SearchOptions& options, int depth, const MoveStanding& move,
                                bool principal, bool worsening) {
  if (depth <= 2) return 0;
  const int hundredths = options.lmr_base - (principal ? 100 : 0) +
                         (worsening ? options.lmr_worsening : 0) +
                         options.lmr_growth * kSixteenLog2[depth] * kSixteenLog2[move.tried] / 256 +
                         options.lmr_gap * move.gap / 1000 -
                         options.lmr_history * move.history / options.history_limit;
  return std::clamp(hundredths / 100, 0, depth - 2);
}

// The same options, except that no move is pruned, reduced or extended, the table only orders, and
// a position's score does not depend on the path to it.
constexpr SearchOptions WithoutPruning(SearchOptions options) {
  constexpr int kNever = 1 << 20;
  options.rfp_depth = options.futility_depth = options.null_reduction = 0;
  options.lmr_base = -kNever;
  options.lmp_base = options.gap_base = options.singular_depth = options.table_depth = kNever;
  options.smooth_parent = options.smooth_grandparent = options.correction = options.tempo = 0;
  return options;
}

}  // namespace sumito
