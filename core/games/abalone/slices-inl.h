// Counting Abalone's moves in hundreds of positions at once.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_CORE_GAMES_ABALONE_SLICES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_CORE_GAMES_ABALONE_SLICES_INL_H_
#undef SUMITO_CORE_GAMES_ABALONE_SLICES_INL_H_
#else
#define SUMITO_CORE_GAMES_ABALONE_SLICES_INL_H_
#endif

#include <array>
#include <cstdint>
#include <type_traits>

#include "core/games/abalone/moves.h"
#include "core/simd/lanes-inl.h"
#include "core/simd/set_tally-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// A slice is a vector for one cell, with a bit for each position. A step on the board is then only
// another address, where a bitboard would need a rotation and a mask. Where `Passes`, a seat may
// have partners and has a pass when it has nothing else.
template <bool Passes>
class AbaloneSlices {
 public:
  static constexpr size_t kPositions = kCells * kBoardLanes;

  // Each argument has kPositions sets, as in abalone::Marbles. Only `Passes` reads `own`.
  HWY_FLATTEN uint64_t CountMoves(const Bitboard* own, const Bitboard* friends,
                                  const Bitboard* enemies) {
    if (Passes) Transpose(own, own_);
    Transpose(friends, friends_);
    Transpose(enemies, enemies_);
    for (int cell = 0; cell < HexBoard::kWrap; ++cell)
      empty_[cell] = hn::Not(friends_[cell] | enemies_[cell]);
    Tally moves;
    for (const Turned& cells : kTurned) {
      UnrollInline<HexBoard::kSize>([&](auto row) SUMITO_INLINE_LAMBDA {
        CountAlong<row>(cells, moves);
        if constexpr (row + 1 < HexBoard::kSize) CountSideways<row>(cells, moves);
      });
      moves.Settle();
    }
    if (Passes) {
      moves.Add(hn::Not(moves.Any()));
      moves.Settle();
    }
    return moves.Total();
  }

 private:
  using Slices = std::array<Boards, kCells>;
  using Tally = SetTally<kMaxMoves>;

  // The cells by row and column, with the board turned so that its rows run in some direction.
  using Turned = std::array<std::array<uint8_t, HexBoard::kSize>, HexBoard::kSize>;
  static constexpr int kRadius = HexBoard::kSize / 2;
  static constexpr std::array<Turned, abalone::kDirections> kTurned = [] {
    std::array<Turned, abalone::kDirections> turned{};
    for (int direction = 0; direction < abalone::kDirections; ++direction) {
      ForEachPoint<HexBoard>([&](Point p) {
        turned[direction][p.row][p.column] = static_cast<uint8_t>(HexBoard::Cell(
            Point{kRadius, kRadius} + abalone::StepOf(direction) * (p.column - kRadius) +
            abalone::StepOf(direction + 2) * (p.row - kRadius)));
      });
    }
    return turned;
  }();

  // Visits a row's columns, from the last to the first.
  template <int Row>
  static HWY_INLINE void Backwards(auto visit) {
    UnrollInline<HexBoard::kSize>([&](auto i) SUMITO_INLINE_LAMBDA {
      constexpr int kColumn = HexBoard::kSize - 1 - i;
      if constexpr (HexBoard::Contains({Row, kColumn}))
        visit(std::integral_constant<int, kColumn>());
    });
  }

  // Exchanges one binary digit of a word's index with one of a bit's, for each of the three.
  template <int LeastShift>
  static HWY_INLINE void Exchange(std::array<Boards, 8>& words) {
    Unroll<3>([&](auto digit) HWY_ATTR {
      constexpr int kShift = LeastShift << digit;
      const Boards low = Splat(~Bitboard{0} / (Bit(kShift) + 1));
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i) {
        if ((i >> digit & 1) != 0) continue;
        Boards& partner = words[i | 1 << digit];
        const Boards differ = (hn::ShiftRight<kShift>(words[i]) ^ partner) & low;
        partner ^= differ;
        words[i] ^= hn::ShiftLeft<kShift>(differ);
      }
    });
  }

  // Each lane is a matrix of 64 by 64 bits, turned eight registers at a time.
  HWY_INLINE void Transpose(const Bitboard* sets, Slices& slices) {
    std::array<std::array<Boards, 8>, 8> halfway;
    std::array<Boards, 8> words;
    for (size_t group = 0; group < 8; ++group) {
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i)
        words[i] = hn::LoadU(BoardTag(), sets + (8 * group + i) * kBoardLanes);
      Exchange<8>(words);
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i) halfway[i][group] = words[i];
    }
    for (size_t byte = 0; byte < 8; ++byte) {
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i) words[i] = halfway[byte][i];
      Exchange<1>(words);
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i) slices[8 * byte + i] = words[i];
    }
  }

  // A marble is the rear of at most one move along its row.
  template <int Row>
  HWY_INLINE void CountAlong(const Turned& cells, Tally& moves) const {
    // Of the cell ahead: whether it is free, or its marble gives way, and whether one, two or three
    // marbles can move into it.
    Boards free = Splat(~Bitboard{0});
    Boards yields = free;
    Boards takes_one = Splat(0);
    Boards takes_two = Splat(0);
    Boards takes_three = Splat(0);
    Backwards<Row>([&](auto column) SUMITO_INLINE_LAMBDA {
      const size_t cell = cells[Row][column];
      if constexpr (HexBoard::Contains({Row, column + 1}))
        moves.Add((Passes ? own_ : friends_)[cell] & takes_one);
      takes_one = empty_[cell] | (friends_[cell] & takes_two);
      const Boards behind_two = friends_[cell] & takes_three;
      takes_three = empty_[cell] | (enemies_[cell] & yields);
      yields = empty_[cell] | (enemies_[cell] & free);
      takes_two = yields | behind_two;
      free = empty_[cell];
    });
  }

  // Two or three marbles of a row step into the next, in either of two directions.
  template <int Row>
  HWY_INLINE void CountSideways(const Turned& cells, Tally& moves) const {
    std::array<Boards, 2> ones = {Splat(0), Splat(0)};
    std::array<Boards, 2> twos = ones;
    std::array<Boards, 2> own_ahead = ones;
    Backwards<Row>([&](auto column) SUMITO_INLINE_LAMBDA {
      const size_t cell = cells[Row][column];
      const Boards own_in_two = Passes ? own_[cell] | own_ahead[0] : Splat(~Bitboard{0});
      const Boards own_in_three = own_in_two | own_ahead[1];
      UnrollInline<2>([&](auto slant) SUMITO_INLINE_LAMBDA {
        constexpr auto kFits = [](int at) {
          return HexBoard::Contains({Row, at}) &&
                 HexBoard::Contains({Row + 1, at + decltype(slant)::value});
        };
        if constexpr (kFits(column)) {
          const Boards one = friends_[cell] & empty_[cells[Row + 1][column + slant]];
          if constexpr (kFits(column + 2)) moves.Add(one & twos[slant] & own_in_three);
          twos[slant] = one & ones[slant];
          if constexpr (kFits(column + 1)) moves.Add(twos[slant] & own_in_two);
          ones[slant] = one;
        }
      });
      own_ahead = {own_[cell], own_ahead[0]};
    });
  }

  Slices own_{};
  Slices friends_{};
  Slices enemies_{};
  Slices empty_{};
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
