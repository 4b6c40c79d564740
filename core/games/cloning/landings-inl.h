// Where the stones of a cloning game can land, for a position in each lane.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_GAMES_CLONING_LANDINGS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_GAMES_CLONING_LANDINGS_INL_H_
#undef SUMITO_CORE_GAMES_CLONING_LANDINGS_INL_H_
#else
#define SUMITO_CORE_GAMES_CLONING_LANDINGS_INL_H_
#endif

#include <array>
#include <bit>
#include <utility>

#include "core/simd/lanes-inl.h"
#include "core/simd/set_tally-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// For each cell, how many moves would land there if it were empty. The moves come in `Sets` sets of
// targets, and no count may need more than `Digits` binary digits.
template <size_t Sets, size_t Digits = std::bit_width(Sets)>
class Landings {
 public:
  HWY_INLINE explicit Landings(const std::array<Boards, Sets>& targets) {
    AddUpSets(targets, digits_.data());
  }

  HWY_INLINE bool FitsDigits(size_t digits) const {
    Boards above = Splat(0);
    for (size_t i = digits; i < digits_.size(); ++i) above |= digits_[i];
    return hn::AllTrue(BoardTag(), IsEmpty(above));
  }

  // The cells on which any move would land.
  HWY_INLINE Boards Any() const {
    Boards cells = Splat(0);
#pragma GCC unroll 8
    for (size_t i = 0; i < Digits; ++i) cells |= digits_[i];
    return cells;
  }

  HWY_INLINE Boards CountMoves(Boards empty) const {
#if HWY_TARGET == HWY_AVX3_DL || HWY_TARGET == HWY_SCALAR
    Boards total = Splat(0);
#pragma GCC unroll 8
    for (size_t i = 1; i <= Digits; ++i)
      total += total + hn::PopulationCount(digits_[Digits - i] & empty);
    return total;
#else
    // Each half of a byte is counted by a table, which also gives the digit its weight. Splitting
    // the digits does not depend on the move, so the compiler does it once.
    alignas(16) static constexpr auto kCounts = [] {
      std::array<std::array<uint8_t, 16>, Digits> counts{};
      for (size_t i = 0; i < 16 * Digits; ++i)
        counts[i / 16][i % 16] = static_cast<uint8_t>(Count(i % 16) << i / 16);
      return counts;
    }();
    const hn::Repartition<uint8_t, BoardTag> bytes;
    const Boards halves = Splat(0x0f0f0f0f0f0f0f0f);
    Boards total = Splat(0);  // No byte overflows: it has 8 cells, each with under 32 moves.
#pragma GCC unroll 8
    for (size_t i = 0; i < Digits; ++i) {
      const auto counts = hn::LoadDup128(bytes, kCounts[i].data());
      const Boards low = Settled(digits_[i] & halves);
      const Boards high = Settled(hn::ShiftRight<4>(digits_[i]) & halves);
      total += hn::TableLookupBytes(counts, low & empty) +
               hn::TableLookupBytes(counts, high & hn::ShiftRight<4>(empty));
    }
    return hn::SumsOf8(hn::BitCast(bytes, total));
#endif
  }

 private:
  static_assert(Sets < 32);

  // The same value, which the compiler cannot regroup with what is done to it next.
  static HWY_INLINE Boards Settled(Boards cells) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
    asm("" : "+v"(cells.raw));
#endif
    return cells;
  }

  std::array<Boards, std::bit_width(Sets)> digits_;
};

// The cells a jump away from `cells`, given `near` = GrowLanes(cells), and perhaps some of `near`.
template <typename Geometry>
HWY_INLINE Boards FarLanes(Boards cells, Boards near) {
  using Board = typename Geometry::Board;
  if constexpr (Geometry::kJumpsWholeRing) return GrowLanes<Board>(near);
  return PullAnyLanes<Board, Geometry::kJumps>(cells);
}

// Maps jumps a direction at a time, at the same cost for any number of stones.
template <typename Geometry>
class MapperByDirection {
  using Board = typename Geometry::Board;
  static constexpr size_t kJumps = Geometry::kJumps.size();

 public:
  static HWY_INLINE Landings<kJumps + 1> Map(Boards stones) {
    return Map(stones, std::make_index_sequence<kJumps>());
  }

 private:
  template <size_t... I>
  static HWY_INLINE Landings<kJumps + 1> Map(Boards stones, std::index_sequence<I...> /*jumps*/) {
    return Landings<kJumps + 1>(
        {GrowLanes<Board>(stones), JumpsBy<Geometry::kJumps[I]>(stones)...});
  }

  // On a square board the shifts by column are shared among steps.
  template <Point Step>
  static HWY_INLINE Boards JumpsBy(Boards stones) {
    if constexpr (Board::kHexagonal) return PullLanes<Board, Step>(stones);
    return ShiftLanes<Board, Point{Step.row, 0}>(PullLanes<Board, Point{0, Step.column}>(stones));
  }
};

// Maps jumps a stone at a time, for any subset of a few stones.
template <typename Geometry, size_t Capacity, size_t Digits>
class MapperByStone {
  using Board = typename Geometry::Board;

 public:
  // Returns false if going by direction would be cheaper.
  HWY_INLINE bool SetStones(Boards stones) {
    if (Geometry::kJumps.size() <= Capacity) return false;
    const Boards all = stones;
#pragma GCC unroll 8
    for (Boards& stone : stones_) {
      stone = LowestCell(stones);
      stones ^= stone;
    }
    if (!hn::AllTrue(BoardTag(), IsEmpty(stones))) return false;
#pragma GCC unroll 8
    for (size_t i = 0; i < Capacity; ++i) {
      const Boards near = GrowLanes<Board>(stones_[i]);
      targets_[i] = hn::AndNot(near, FarLanes<Geometry>(stones_[i], near));
    }
    return Map(all).FitsDigits(Digits);
  }

  HWY_INLINE Landings<Capacity + 1, Digits> Map(Boards stones) const {
    std::array<Boards, Capacity + 1> sets;
#pragma GCC unroll 8
    for (size_t i = 0; i < Capacity; ++i)
      sets[i] = hn::IfThenElseZero(hn::TestBit(stones, stones_[i]), targets_[i]);
    sets[Capacity] = GrowLanes<Board>(stones);
    return Landings<Capacity + 1, Digits>(sets);
  }

 private:
  std::array<Boards, Capacity> stones_;
  std::array<Boards, Capacity> targets_;
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
