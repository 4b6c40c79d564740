// Abalone's rows of moves, with a direction in each lane. They are those of moves.h.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_GAMES_ABALONE_ROWS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_GAMES_ABALONE_ROWS_INL_H_
#undef SUMITO_CORE_GAMES_ABALONE_ROWS_INL_H_
#else
#define SUMITO_CORE_GAMES_ABALONE_ROWS_INL_H_
#endif

#include <array>
#include <cstdint>

#include "core/games/abalone/moves.h"
#include "core/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// The six directions, and two lanes in which no step stays on the board.
inline constexpr size_t kDirectionLanes = 8;

// abalone::Behind() for the directions from `first` on, each turned by `Turn` sixths.
template <int Turn = 0>
class LaneSteps {
 public:
  HWY_INLINE explicit LaneSteps(size_t first)
      : right_(hn::LoadU(BoardTag(), &kTable[0][first])),
        left_(hn::LoadU(BoardTag(), &kTable[1][first])),
        can_step_(hn::LoadU(BoardTag(), &kTable[2][first])) {}

  HWY_INLINE Boards Behind(Boards cells) const {
    return ((cells >> right_) | (cells << left_)) & can_step_;
  }
  HWY_INLINE Boards can_step() const { return can_step_; }

 private:
  alignas(64) static constexpr auto kTable = [] {
    std::array<std::array<uint64_t, kDirectionLanes>, 3> table{};
    Unroll<abalone::kDirections>([&](auto d) {
      table[0][d] = HexBoard::Offset(abalone::StepOf(d + Turn));
      table[1][d] = HexBoard::kWrap - table[0][d];
      table[2][d] = kCanStep<HexBoard, abalone::StepOf(d + Turn)>;
    });
    return table;
  }();

  Boards right_;
  Boards left_;
  Boards can_step_;
};

// By 8 * kind + direction: the row, counting kinds from `First`.
template <abalone::Kind First>
alignas(64) inline constexpr auto kRowOfLane = [] {
  std::array<uint8_t, kCells> rows{};
  for (int i = 0; i < kCells; ++i)
    // NOLINTNEXTLINE(google-readability-casting): it takes the substituted enum for a cast.
    rows[i] = static_cast<uint8_t>(abalone::RowOf(i % 8, First) + i / 8);
  return rows;
}();

// Calls visit(move) with each push, or with those alone that eject.
template <typename Visit>
HWY_INLINE void ForEachPush(const abalone::Marbles& m, bool only_ejections, Visit visit) {
  const BoardTag tag;
  const Boards own = Splat(m.own);
  const Boards friends = Splat(m.friends);
  const Boards enemies = Splat(m.enemies);
  const Boards room = Splat(only_ejections ? 0 : kAllCells<HexBoard> & ~(m.friends | m.enemies));
  HWY_ALIGN_MAX std::array<Bitboard, 3 * kDirectionLanes> rows;  // Only those in `found` are read.
  Bitboard found = 0;
#pragma GCC unroll 8
  for (size_t first = 0; first < abalone::kDirections; first += kBoardLanes) {
    const LaneSteps steps(first);
    const auto keep = [&](size_t kind, Boards cells) HWY_ATTR {
      hn::Store(cells, tag, &rows[kind * kDirectionLanes + first]);
      std::array<uint8_t, 8> bits{};
      hn::StoreMaskBits(tag, hn::Ne(cells, Splat(0)), bits.data());
      found |= Bitboard{bits[0]} << (kind * kDirectionLanes + first);
    };
    const Boards one = steps.Behind(enemies & (steps.Behind(room) | hn::Not(steps.can_step())));
    const Boards against_one = friends & steps.Behind(friends & one);
    const Boards against_two = friends & steps.Behind(friends & steps.Behind(enemies & one));
    keep(0, own & against_one);
    keep(1, own & steps.Behind(against_one));
    keep(2, own & steps.Behind(against_two));
  }
  for (const int lane : Cells(found)) {
    for (const int cell : Cells(rows[lane]))
      visit(MakeMove(kRowOfLane<abalone::kTwoPushOne>[lane], cell));
  }
}

#if HWY_TARGET == HWY_AVX3_DL
// The moves that push nothing, by their cell. There are far fewer marbles than rows to go through.
class QuietMovesByCell {
 public:
  HWY_INLINE explicit QuietMovesByCell(const abalone::Marbles& m) {
    const Boards own = Splat(m.own);
    const Boards friends = Splat(m.friends);
    const LaneSteps steps(0);
    const Boards free =
        friends & steps.Behind(Splat(kAllCells<HexBoard> & ~(m.friends | m.enemies)));
    const Boards two = friends & steps.Behind(free);
    std::array<Boards, 8> kinds = {own & free, own & two, own & steps.Behind(two)};
    const auto sideways = [&](const auto& axis, abalone::Kind of_two) HWY_ATTR {
      const Boards pairs = free & axis.Behind(free);
      const Boards with_own = own | axis.Behind(own);
      kinds[of_two] = pairs & with_own;
      kinds[of_two + 1] = pairs & axis.Behind(pairs) & (own | axis.Behind(with_own));
    };
    sideways(LaneSteps<1>(0), abalone::kTwoLeft);
    sideways(LaneSteps<abalone::kDirections - 1>(0), abalone::kTwoRight);
    Transpose(kinds);
  }

  // A bit for each move; kRowOfLane gives their rows.
  HWY_INLINE Bitboard From(int cell) const { return moves_[cell]; }

 private:
  // In each vector, exchanges a word's index with that of a byte within it. The bytes of each word
  // then come out in order or reversed.
  template <bool Reversed>
  static HWY_INLINE __m512i ExchangeBytes(__m512i words) {
    alignas(64) static constexpr auto kSources = [] {
      std::array<uint8_t, 64> sources{};
      for (int i = 0; i < 64; ++i)
        sources[i] = static_cast<uint8_t>(8 * (Reversed ? 7 - i % 8 : i % 8) + i / 8);
      return sources;
    }();
    return _mm512_permutexvar_epi8(_mm512_load_si512(kSources.data()), words);
  }

  // Exchanges one binary digit of a vector's index with that of a word within it.
  template <int Digit>
  static HWY_INLINE void ExchangeWords(std::array<Boards, 8>& vectors) {
    alignas(64) static constexpr auto kSources = [] {
      std::array<int64_t, 16> sources{};
      for (int i = 0; i < 16; ++i)
        sources[i] = (i & 7 & ~Digit) | (i >= 8 ? Digit : 0) | ((i & Digit) != 0 ? 8 : 0);
      return sources;
    }();
#pragma GCC unroll 8
    for (int i = 0; i < 8; ++i) {
      if ((i & Digit) != 0) continue;
      const __m512i low = vectors[i].raw;
      const __m512i high = vectors[i | Digit].raw;
      vectors[i].raw = _mm512_permutex2var_epi64(low, _mm512_load_si512(kSources.data()), high);
      vectors[i | Digit].raw =
          _mm512_permutex2var_epi64(low, _mm512_load_si512(&kSources[8]), high);
    }
  }

  HWY_INLINE void Transpose(std::array<Boards, 8>& kinds) {
    // Multiplying by this turns each word's 8 by 8 bits. Byte c then has cell c's directions.
    const Boards diagonal = Splat(0x8040201008040201);
#pragma GCC unroll 8
    for (Boards& kind : kinds)
      kind.raw = _mm512_gf2p8affine_epi64_epi8(diagonal.raw, ExchangeBytes<true>(kind.raw), 0);
    ExchangeWords<1>(kinds);
    ExchangeWords<2>(kinds);
    ExchangeWords<4>(kinds);
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; ++i)
      _mm512_store_si512(&moves_[8 * i], ExchangeBytes<false>(kinds[i].raw));
  }

  alignas(64) std::array<Bitboard, kCells> moves_;
};
#endif

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
