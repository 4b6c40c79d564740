// Move scoring for the cloning games.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_GAMES_CLONING_KERNELS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_GAMES_CLONING_KERNELS_INL_H_
#undef SUMITO_CORE_GAMES_CLONING_KERNELS_INL_H_
#else
#define SUMITO_CORE_GAMES_CLONING_KERNELS_INL_H_
#endif

#include <array>
#include <cstdint>

#include "core/games/cloning/cloning.h"
#include "core/search/move_picker-inl.h"
#include "core/search/options.h"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// Conversions first. A clone adds a stone, and a jump leaves a hole beside the mover's stones.
template <typename G>
  requires(!G::kEjects)
HWY_INLINE void ScoreMoves(const typename G::Node& node, const SearchOptions& options,
                           MovePicker& picker) {
  using Board = typename G::Board;
  HWY_ALIGN_MAX std::array<int16_t, kCells> merits;  // Filled below.
  const Bitboard targets = Reach<typename G::Geometry>(node.own) & node.empty;
#if HWY_TARGET == HWY_AVX3_DL
  const hn::ScalableTag<int16_t> tag;
  const NeighbourCounts captures = CountNeighbours<Board>(node.other);
  for (size_t half = 0; half < 2; ++half) {
    auto merit = hn::Zero(tag);
    for (int digit = 0; digit < 4; ++digit) {
      const auto cells = static_cast<__mmask32>(captures.digits[digit] >> (32 * half));
      const auto worth = hn::Set(tag, static_cast<int16_t>(options.order_capture << digit));
      merit.raw = _mm512_mask_add_epi16(merit.raw, cells, merit.raw, worth.raw);
    }
    hn::Store(merit, tag, merits.data() + 32 * half);
  }
#else
  for (const int cell : Cells(targets)) {
    merits[cell] = static_cast<int16_t>(options.order_capture * Count(G::kNear[cell] & node.other));
  }
#endif
  picker.AddRow(kCloneRow, Grow<Board>(node.own) & targets, merits.data(), options.order_clone);
  for (const int source : Cells(node.own & Reach<typename G::Geometry>(targets))) {
    picker.AddRow(source, G::kFar[source] & targets, merits.data(),
                  -options.order_hole * Count(G::kNear[source] & node.own));
  }
}

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
