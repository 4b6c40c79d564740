// Abalone's moves, for any number of seats.
#pragma once

#include <array>
#include <cstdint>

#include "core/board/boards.h"
#include "core/rules/position.h"

namespace sumito::abalone {

inline constexpr int kEjectionsToWin = 6;
inline constexpr int kDirections = 6;

// A move's row is its direction and kind. Its cell is the rear marble or, for a sideways move,
// the end from which the group runs 60 degrees to the left or right of the direction.
enum Kind : uint8_t {
  kOne,
  kTwo,
  kThree,
  kTwoLeft,
  kThreeLeft,
  kTwoRight,
  kThreeRight,
  kTwoPushOne,
  kThreePushOne,
  kThreePushTwo,
  kKinds,
};

inline constexpr int kRows = kDirections * int{kKinds};
inline constexpr std::array<int, kKinds> kGroupSize = {1, 2, 3, 2, 3, 2, 3, 2, 3, 3};
inline constexpr std::array<int, kKinds> kPushedSize = {0, 0, 0, 0, 0, 0, 0, 1, 1, 2};

constexpr int RowOf(int direction, Kind kind) { return direction * kKinds + kind; }
constexpr int DirectionOf(Move move) { return MoveRow(move) / kKinds; }
constexpr Kind KindOf(Move move) { return static_cast<Kind>(MoveRow(move) % kKinds); }
constexpr bool IsSideways(Kind kind) { return kind >= kTwoLeft && kind <= kThreeRight; }
constexpr Point StepOf(int direction) { return HexBoard::kNeighbours[direction % kDirections]; }

// The step from one marble of the moving group to the next.
constexpr Point AxisOf(int direction, Kind kind) {
  if (!IsSideways(kind)) return StepOf(direction);
  return StepOf(direction + (kind <= kThreeLeft ? 1 : kDirections - 1));
}

// The cells that a move takes marbles from and to. All are empty if it does not fit the board.
struct Effect {
  Bitboard group = 0;
  Bitboard group_after = 0;
  Bitboard pushed = 0;
  Bitboard pushed_after = 0;

  constexpr bool Ejects() const { return pushed != 0 && (pushed_after & ~pushed) == 0; }
};

// By move code.
extern const std::array<Effect, size_t{kMoveRows} * kCells> kEffects;
// By move code: how promising the move is, knowing nothing of the other marbles.
extern const std::array<int16_t, size_t{kMoveRows} * kCells> kMerits;
// The same, by 64 * cell + row.
extern const std::array<int16_t, size_t{kCells} * kCells> kMeritsByCell;

// The marbles as one seat sees them.
struct Marbles {
  Bitboard own;
  Bitboard friends;  // With `own`.
  Bitboard enemies;
};

template <int Direction>
constexpr Bitboard Behind(Bitboard cells) {
  return Pull<HexBoard, StepOf(Direction)>(cells);
}

// Calls visit(row, cells) with the pushes in each row.
template <typename Visit>
[[gnu::always_inline]] inline void ForEachPushRow(const Marbles& m, Visit&& visit) {
  const Bitboard empty = kAllCells<HexBoard> & ~(m.friends | m.enemies);
  Unroll<kDirections>([&](auto d) __attribute__((always_inline)) {
    const Bitboard one = m.enemies & (Behind<d>(empty) | ~kCanStep<HexBoard, StepOf(d)>);
    const Bitboard two = m.enemies & Behind<d>(one);
    const Bitboard against_one = m.friends & Behind<d>(m.friends & Behind<d>(one));
    const Bitboard against_two = m.friends & Behind<d>(m.friends & Behind<d>(two));
    if ((against_one | against_two) == 0) return;
    visit(RowOf(d, kTwoPushOne), m.own & against_one);
    visit(RowOf(d, kThreePushOne), m.own & Behind<d>(against_one));
    visit(RowOf(d, kThreePushTwo), m.own & Behind<d>(against_two));
  });
}

// Calls visit(row, cells) with the moves in each row that pushes nothing.
template <typename Visit>
[[gnu::always_inline]] inline void ForEachQuietRow(const Marbles& m, Visit&& visit) {
  const Bitboard empty = kAllCells<HexBoard> & ~(m.friends | m.enemies);
  Unroll<kDirections>([&](auto d) __attribute__((always_inline)) {
    const Bitboard free = m.friends & Behind<d>(empty);
    const Bitboard two = m.friends & Behind<d>(free);
    visit(RowOf(d, kOne), m.own & free);
    visit(RowOf(d, kTwo), m.own & two);
    visit(RowOf(d, kThree), m.own & Behind<d>(two));
    Unroll<2>([&](auto right) __attribute__((always_inline)) {
      constexpr int kAxis = d + (right ? kDirections - 1 : 1);
      const Bitboard pairs = free & Behind<kAxis>(free);
      const Bitboard with_own = m.own | Behind<kAxis>(m.own);
      visit(RowOf(d, right ? kTwoRight : kTwoLeft), pairs & with_own);
      visit(RowOf(d, right ? kThreeRight : kThreeLeft),
            pairs & Behind<kAxis>(pairs) & (m.own | Behind<kAxis>(with_own)));
    });
  });
}

inline void Generate(const Marbles& marbles, MoveList& moves) {
  const auto add = [&](int row, Bitboard cells) { moves.AddRow(row, cells); };
  ForEachPushRow(marbles, add);
  ForEachQuietRow(marbles, add);
}

// For a seat none of whose marbles is next to an empty cell.
bool HasMoveWhenHemmedIn(const Marbles& marbles);

inline bool HasMove(const Marbles& m) {
  const Bitboard taken = m.friends | m.enemies;
  // One direction nearly always settles it.
  if ((Behind<0>(m.own) & ~taken) != 0) [[likely]]
    return true;
  return (Grow<HexBoard>(m.own) & ~taken) != 0 || HasMoveWhenHemmedIn(m);
}

// Takes any code; a pass is not legal here.
inline bool IsLegal(const Marbles& m, Move move) {
  if (MoveRow(move) >= kRows) return false;
  const Effect& e = kEffects[move];
  const Bitboard landing = (e.group_after | e.pushed_after) & ~(e.group | e.pushed);
  const Bitboard leaders = IsSideways(KindOf(move)) ? e.group : e.group & Bit(MoveCell(move));
  return (leaders & m.own) != 0 && ((e.group & ~m.friends) | (e.pushed & ~m.enemies) |
                                    (landing & (m.friends | m.enemies))) == 0;
}

// Moves `marbles` one step, dropping any that leave the board.
Bitboard Advance(Bitboard marbles, int direction);

// The sum of the marbles' distances from the centre.
constexpr int CentreDistance(Bitboard marbles) {
  int distance = 0;
  for (int ring = 0; ring < 4; ++ring)
    distance += (4 - ring) * Count(marbles & kRings<HexBoard>[ring]);
  return distance;
}

}  // namespace sumito::abalone
