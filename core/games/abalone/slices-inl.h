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
#include <utility>

#include "core/games/abalone/moves.h"
#include "core/simd/lanes-inl.h"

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
    if (Passes) Transpose(own, &Cell::own);
    Transpose(friends, &Cell::friends);
    Transpose(enemies, &Cell::enemies);
    for (int bit = 0; bit < HexBoard::kWrap; ++bit) {
      Cell& cell = slices_[kPlaces[bit]];
      cell.empty = hn::Not(cell.friends | cell.enemies);
    }
    Boards total = Splat(0);
    Boards can_move = Splat(0);
    ForEachPoint<HexBoard>([&](Point point) HWY_ATTR {
      total += CountFrom(&slices_[PlaceOf(point)], can_move,
                         std::make_integer_sequence<int, abalone::kDirections>());
    });
    if (Passes) total += hn::PopulationCount(hn::Not(can_move));
    return hn::GetLane(hn::SumOfLanes(BoardTag(), total));
  }

 private:
  // All are zero for a place off the board.
  struct Cell {
    Boards own;
    Boards friends;
    Boards enemies;
    Boards empty;
  };

  // Rows have a place off the board between them, at which every line of marbles ends. The margins
  // hold the five steps that a push looks ahead.
  static constexpr int kRowPlaces = HexBoard::kSize + 1;
  static constexpr int kMargin = 5 * (kRowPlaces + 1);
  static constexpr int Distance(Point step) { return step.row * kRowPlaces + step.column; }
  static constexpr int PlaceOf(Point point) { return kMargin + Distance(point); }
  // By bit. The bits that are no cell are always clear, and go to a place in the margin.
  static constexpr std::array<uint8_t, kCells> kPlaces = [] {
    std::array<uint8_t, kCells> places{};
    ForEachPoint<HexBoard>(
        [&](Point p) { places[HexBoard::Cell(p)] = static_cast<uint8_t>(PlaceOf(p)); });
    return places;
  }();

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
  HWY_INLINE void Transpose(const Bitboard* sets, Boards Cell::* slice) {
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
      for (size_t i = 0; i < 8; ++i) slices_[kPlaces[8 * byte + i]].*slice = words[i];
    }
  }

  // A marble is the rear of at most one move along the line.
  template <int Direction>
  static HWY_INLINE Boards MovesAlong(const Cell* rear) {
    constexpr ptrdiff_t kStep = Distance(abalone::StepOf(Direction));
    const auto at = [&](ptrdiff_t steps) -> const Cell& { return rear[steps * kStep]; };
    // The marble there is an opponent's, and nothing is behind it.
    const auto yields = [&](int steps) HWY_ATTR {
      return hn::AndNot(at(steps + 1).friends | at(steps + 1).enemies, at(steps).enemies);
    };
    const Boards three = at(3).empty | yields(3) | (at(3).enemies & yields(4));
    const Boards two = at(2).empty | yields(2) | (at(2).friends & three);
    return (Passes ? rear->own : rear->friends) & (at(1).empty | (at(1).friends & two));
  }

  template <int Direction, int Axis>
  static HWY_INLINE void FindSideways(const Cell* end, Boards* sets) {
    constexpr ptrdiff_t kStep = Distance(abalone::StepOf(Direction));
    constexpr ptrdiff_t kNext = Distance(abalone::StepOf(Axis));
    const auto free = [&](ptrdiff_t i) HWY_ATTR {
      return end[i * kNext].friends & end[i * kNext + kStep].empty;
    };
    Boards pairs = free(0) & free(1);
    Boards triples = pairs & free(2);
    if constexpr (Passes) {
      const Boards with_own = end->own | end[kNext].own;
      pairs &= with_own;
      triples &= with_own | end[2 * kNext].own;
    }
    sets[0] = pairs;
    sets[1] = triples;
  }

  // A seat with a sideways move has one along a line too, so `can_move` needs only those.
  template <int... D>
  static HWY_INLINE Boards CountFrom(const Cell* cell, Boards& can_move,
                                     std::integer_sequence<int, D...> /*directions*/) {
    constexpr size_t kKinds = 5;
    std::array<Boards, kKinds * abalone::kDirections> sets;
    const auto find = [&]<int Direction>(std::integral_constant<int, Direction>) HWY_ATTR {
      Boards* own = &sets[kKinds * Direction];
      own[0] = MovesAlong<Direction>(cell);
      can_move |= own[0];
      FindSideways<Direction, Direction + 1>(cell, own + 1);
      FindSideways<Direction, Direction + abalone::kDirections - 1>(cell, own + 3);
    };
    (find(std::integral_constant<int, D>()), ...);
    return CountSets(sets);
  }

  std::array<Cell, 2 * kMargin + HexBoard::kSize * kRowPlaces> slices_{};
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
