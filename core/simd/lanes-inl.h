// Bitboard operations on several positions at once, one in each lane.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_SIMD_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_SIMD_LANES_INL_H_
#undef SUMITO_CORE_SIMD_LANES_INL_H_
#else
#define SUMITO_CORE_SIMD_LANES_INL_H_
#endif

#include <cstdint>
#include <type_traits>

#include "core/board/boards.h"
#include "hwy/highway.h"

// Follows the parameters of a lambda whose captures must stay in registers. See UnrollInline().
#define SUMITO_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using BoardTag = hn::ScalableTag<uint64_t>;
using Boards = hn::Vec<BoardTag>;
inline constexpr size_t kBoardLanes = hn::MaxLanes(BoardTag());

// Unroll() for a SUMITO_INLINE_LAMBDA, which only code of its own level can call.
template <int N>
HWY_INLINE void UnrollInline(const auto& visit) {
  if constexpr (N > 0) {
    UnrollInline<N - 1>(visit);
    visit(std::integral_constant<int, N - 1>());
  }
}

HWY_INLINE Boards Splat(Bitboard cells) { return hn::Set(BoardTag(), cells); }
HWY_INLINE auto IsEmpty(Boards cells) { return hn::Eq(cells, hn::Zero(BoardTag())); }
HWY_INLINE Boards LowestCell(Boards cells) { return cells & (hn::Zero(BoardTag()) - cells); }

// Pull() before the cells that cannot step are masked away.
template <typename Board, Point Step>
HWY_INLINE Boards ShiftLanes(Boards cells) {
  constexpr int kOffset = Board::Offset(Step);
  if constexpr (kOffset == 0) {
    return cells;
  } else if constexpr (Board::kHexagonal) {
#if HWY_TARGET == HWY_AVX3_DL
    // A funnel shift. The first shift is the same for every step, and so is often shared.
    const Boards top = hn::ShiftLeft<64 - Board::kWrap>(cells);
    return Boards{_mm512_shldi_epi64(cells.raw, top.raw, Board::kWrap - kOffset)};
#else
    return hn::ShiftRight<kOffset>(cells) | hn::ShiftLeft<Board::kWrap - kOffset>(cells);
#endif
  } else if constexpr (kOffset > 0) {
    return hn::ShiftRight<kOffset>(cells);
  } else {
    return hn::ShiftLeft<-kOffset>(cells);
  }
}

template <typename Board, Point Step>
HWY_INLINE Boards PullLanes(Boards cells) {
  return ShiftLanes<Board, Step>(cells) & Splat(kCanStep<Board, Step>);
}

template <typename Board, auto Steps, size_t I = 0>
HWY_INLINE Boards PullAnyLanes(Boards cells) {
  if constexpr (I + 1 == Steps.size()) {
    return PullLanes<Board, Steps[I]>(cells);
  } else {
    return PullLanes<Board, Steps[I]>(cells) | PullAnyLanes<Board, Steps, I + 1>(cells);
  }
}

// Grow(), except that on a square board it may also set bits above the top row.
template <typename Board>
HWY_INLINE Boards GrowLanes(Boards cells) {
  if constexpr (Board::kHexagonal) {
    return cells | PullAnyLanes<Board, Board::kNeighbours>(cells);
  } else {
    const Boards wide =
        cells | PullLanes<Board, Point{0, 1}>(cells) | PullLanes<Board, Point{0, -1}>(cells);
    return hn::Or3(wide, hn::ShiftLeft<8>(wide), hn::ShiftRight<8>(wide));
  }
}

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
