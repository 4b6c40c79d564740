// Move scoring for Abalone.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_GAMES_ABALONE_KERNELS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_GAMES_ABALONE_KERNELS_INL_H_
#undef SUMITO_CORE_GAMES_ABALONE_KERNELS_INL_H_
#else
#define SUMITO_CORE_GAMES_ABALONE_KERNELS_INL_H_
#endif

#include <concepts>

#include "core/games/abalone/abalone.h"
#include "core/games/abalone/rows-inl.h"
#include "core/games/abalone/team_abalone.h"
#include "core/search/move_picker-inl.h"
#include "core/search/options.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// Adds the rows that the move generator visits to a picker.
struct MeritScorer {
  MovePicker& picker;

  void operator()(int row, Bitboard cells) const {
    picker.AddRow(row, cells, &abalone::kMerits[MakeMove(row, 0)], 0);
  }
};

// Where `ByCell`, the picker's history is by SlotByCell().
template <typename G, bool ByCell = false>
HWY_INLINE void ScorePushes(const typename G::Node& node, MovePicker& picker,
                            bool only_ejections = false) {
  const auto add = [&](Move move) HWY_ATTR {
    picker.Add(move, ByCell ? SlotByCell(move) : move, abalone::kMerits[move]);
  };
  G::ForEachMover(node,
                  [&](const abalone::Marbles& m) HWY_ATTR { ForEachPush(m, only_ejections, add); });
}

template <typename G>
  requires std::derived_from<G, AbaloneTerms>
HWY_INLINE void ScoreMoves(const typename G::Node& node, const SearchOptions& /*options*/,
                           MovePicker& picker) {
  ScorePushes<G>(node, picker);
  G::ForEachMover(
      node, [&](const abalone::Marbles& m) { abalone::ForEachQuietRow(m, MeritScorer{picker}); });
}

template <typename G>
concept ScoresByCell = HWY_TARGET == HWY_AVX3_DL && std::derived_from<G, AbaloneTerms>;

// ScoreMoves(), for a picker whose history is by SlotByCell().
template <ScoresByCell G>
HWY_INLINE void ScoreMovesByCell(const typename G::Node& node, MovePicker& picker) {
#if HWY_TARGET == HWY_AVX3_DL
  G::ForEachMover(node, [&](const abalone::Marbles& m) HWY_ATTR {
    const QuietMovesByCell moves(m);
    for (const int cell : Cells(m.friends))
      picker.AddCell(cell, moves.From(cell), kRowOfLane<abalone::kOne>.data(),
                     abalone::kMeritsByCell.data());
  });
#endif
  ScorePushes<G, true>(node, picker);
}

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
