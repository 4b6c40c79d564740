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

template <typename G>
HWY_INLINE void ScorePushes(const typename G::Node& node, MovePicker& picker) {
  G::ForEachMover(
      node, [&](const abalone::Marbles& m) { abalone::ForEachPushRow(m, MeritScorer{picker}); });
}

template <typename G>
  requires std::derived_from<G, AbaloneTerms>
HWY_INLINE void ScoreMoves(const typename G::Node& node, const SearchOptions& /*options*/,
                           MovePicker& picker) {
  ScorePushes<G>(node, picker);
  G::ForEachMover(
      node, [&](const abalone::Marbles& m) { abalone::ForEachQuietRow(m, MeritScorer{picker}); });
}

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
