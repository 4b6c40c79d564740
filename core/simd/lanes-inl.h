// Bitboard operations on several positions at once, one in each lane.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_SIMD_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_SIMD_LANES_INL_H_
#undef SUMITO_CORE_SIMD_LANES_INL_H_
#else
#define SUMITO_CORE_SIMD_LANES_INL_H_
#endif

#include <array>
#include <bit>
#include <cstdint>

#include "core/board/boards.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using BoardTag = hn::ScalableTag<uint64_t>;
using Boards = hn::Vec<BoardTag>;
inline constexpr size_t kBoardLanes = hn::MaxLanes(BoardTag());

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

// For every cell at once, how many of `sets` hold it: `digits` gets a set for each binary digit.
template <size_t N>
HWY_INLINE void AddUpSets(const std::array<Boards, N>& sets, Boards* digits) {
  *digits = sets[0];
  if constexpr (N > 1) {
    std::array<Boards, N / 2> carries;
#pragma GCC unroll 16
    for (size_t i = 0; i < carries.size(); ++i) {
      const Boards a = sets[2 * i + 1];
      const Boards b = 2 * i + 2 < N ? sets[2 * i + 2] : Splat(0);
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
      constexpr int kMajority = 0xe8;
      carries[i].raw = _mm512_ternarylogic_epi64(a.raw, b.raw, digits->raw, kMajority);
#else
      carries[i] = hn::OrAnd(a & b, a ^ b, *digits);
#endif
      *digits = hn::Xor3(a, b, *digits);
    }
    AddUpSets(carries, digits + 1);
  }
}

// The cells of all the sets, in each lane. Without a vector popcount it is cheaper to add the sets
// up first, and to count their digits in bytes.
template <size_t N>
HWY_INLINE Boards CountSets(const std::array<Boards, N>& sets) {
  Boards total = Splat(0);
#if HWY_TARGET == HWY_AVX3_DL
#pragma GCC unroll 32
  for (const Boards& set : sets) total += hn::PopulationCount(set);
  return total;
#else
  static_assert(N < 32, "a byte would overflow");
  std::array<Boards, std::bit_width(N)> digits;
  AddUpSets(sets, digits.data());
#if HWY_TARGET == HWY_SCALAR
  for (size_t i = digits.size(); i-- > 0;) total += total + hn::PopulationCount(digits[i]);
  return total;
#else
  const hn::Repartition<uint8_t, BoardTag> bytes;
#pragma GCC unroll 8
  for (size_t i = 1; i <= digits.size(); ++i) {
    const auto counts = hn::PopulationCount(hn::BitCast(bytes, digits[digits.size() - i]));
    total += total + hn::BitCast(BoardTag(), counts);
  }
  return hn::SumsOf8(hn::BitCast(bytes, total));
#endif
#endif
}

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
