// Bitboard operations on several positions at once, one in each lane.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_SIMD_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_SIMD_LANES_INL_H_
#undef SUMITO_CORE_SIMD_LANES_INL_H_
#else
#define SUMITO_CORE_SIMD_LANES_INL_H_
#endif

#include <array>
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

// Counts the cells of up to 31 sets in each lane. Without a vector popcount it is cheaper to
// count in bytes and add those up once at the end.
class LaneCounter {
 public:
  HWY_INLINE LaneCounter() : sum_(hn::Zero(BoardTag())) {}

#if HWY_TARGET == HWY_AVX3_DL || HWY_TARGET == HWY_SCALAR
  HWY_INLINE void Add(Boards cells) { sum_ += hn::PopulationCount(cells); }
  HWY_INLINE Boards Total() const { return sum_; }
#else
  HWY_INLINE void Add(Boards cells) {
    sum_ += hn::BitCast(BoardTag(), hn::PopulationCount(hn::BitCast(ByteTag(), cells)));
  }
  HWY_INLINE Boards Total() const { return hn::SumsOf8(hn::BitCast(ByteTag(), sum_)); }
#endif

  // Counts every set so far a second time.
  HWY_INLINE void Double() { sum_ += sum_; }

 private:
  using ByteTag = hn::Repartition<uint8_t, BoardTag>;

  Boards sum_;
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
