// Board shapes at compile time: which bit a cell is, and how to shift a whole set of cells.
#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include "core/board/bitboard.h"

namespace sumito {

// A place on a board, or the step between two. Row 0 is at the bottom.
struct Point {
  int row = 0;
  int column = 0;

  constexpr Point operator+(Point other) const { return {row + other.row, column + other.column}; }
  constexpr Point operator*(int times) const { return {row * times, column * times}; }
  constexpr bool operator==(const Point&) const = default;
};

template <int N>
struct SquareBoard {
  static constexpr int kSize = N;
  static constexpr bool kHexagonal = false;
  static constexpr std::array<Point, 8> kNeighbours = {
      {{0, 1}, {1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}}};

  static constexpr bool Contains(Point p) {
    return p.row >= 0 && p.row < N && p.column >= 0 && p.column < N;
  }
  static constexpr int Offset(Point step) { return 8 * step.row + step.column; }
  static constexpr int Cell(Point p) { return Offset(p); }
};

// The hexagon of 61 cells; a column is one of Abalone's diagonals. Copies of this hexagon tile the
// plane so that 13·row + column, modulo 61, differs for each of its cells. So it fits one word,
// and a step in any direction is a rotation of 61 bits.
struct HexBoard {
  static constexpr int kSize = 9;
  static constexpr bool kHexagonal = true;
  static constexpr int kWrap = 61;
  // In turning order: the next and the previous direction are 60 degrees away.
  static constexpr std::array<Point, 6> kNeighbours = {
      {{0, 1}, {1, 1}, {1, 0}, {0, -1}, {-1, -1}, {-1, 0}}};

  static constexpr bool Contains(Point p) {
    return SquareBoard<kSize>::Contains(p) && p.row - p.column <= 4 && p.column - p.row <= 4;
  }
  static constexpr int Offset(Point step) {
    return (13 * step.row + step.column + 4 * kWrap) % kWrap;
  }
  static constexpr int Cell(Point p) { return Offset(p); }
};

template <typename Board, typename Visit>
constexpr void ForEachPoint(Visit visit) {
  for (int row = 0; row < Board::kSize; ++row) {
    for (int column = 0; column < Board::kSize; ++column) {
      if (Board::Contains({row, column})) visit(Point{row, column});
    }
  }
}

template <typename Board, typename Predicate>
constexpr Bitboard CellsWhere(Predicate predicate) {
  Bitboard cells = 0;
  ForEachPoint<Board>([&](Point p) { cells |= predicate(p) ? Bit(Board::Cell(p)) : 0; });
  return cells;
}

// The cells from which `Step` stays on the board.
template <typename Board, Point Step>
inline constexpr Bitboard kCanStep =
    CellsWhere<Board>([](Point p) { return Board::Contains(p + Step); });

template <typename Board>
inline constexpr Bitboard kAllCells = kCanStep<Board, Point{}>;

// For each cell, the cells that `steps` lead to.
template <typename Board, size_t N>
constexpr std::array<Bitboard, kCells> StepTable(const std::array<Point, N>& steps) {
  std::array<Bitboard, kCells> table{};
  ForEachPoint<Board>([&](Point p) {
    for (const Point step : steps) {
      if (Board::Contains(p + step)) table[Board::Cell(p)] |= Bit(Board::Cell(p + step));
    }
  });
  return table;
}

// The cells from which `Step` leads into `cells`.
template <typename Board, Point Step>
constexpr Bitboard Pull(Bitboard cells) {
  constexpr int kOffset = Board::Offset(Step);
  if constexpr (Board::kHexagonal) {
    return (cells >> kOffset | cells << (Board::kWrap - kOffset)) & kCanStep<Board, Step>;
  } else if constexpr (kOffset >= 0) {
    return cells >> kOffset & kCanStep<Board, Step>;
  } else {
    return cells << -kOffset & kCanStep<Board, Step>;
  }
}

// Calls `visit` with each of 0 to N-1 as a compile-time constant.
template <int N, typename Visit>
[[gnu::always_inline]] constexpr void Unroll(Visit&& visit) {
  if constexpr (N > 0) {
    Unroll<N - 1>(visit);
    visit(std::integral_constant<int, N - 1>{});
  }
}

// The cells from which any of `Steps` leads into `cells`.
template <typename Board, auto Steps, size_t I = 0>
constexpr Bitboard PullAny(Bitboard cells) {
  if constexpr (I == Steps.size()) {
    return 0;
  } else {
    return Pull<Board, Steps[I]>(cells) | PullAny<Board, Steps, I + 1>(cells);
  }
}

// `cells` and their neighbours.
template <typename Board>
constexpr Bitboard Grow(Bitboard cells) {
  if constexpr (Board::kHexagonal) {
    return cells | PullAny<Board, Board::kNeighbours>(cells);
  } else {
    cells |= Pull<Board, Point{0, 1}>(cells) | Pull<Board, Point{0, -1}>(cells);
    return (cells | cells << 8 | cells >> 8) & kAllCells<Board>;
  }
}

// For every cell at once, how many of its neighbours are in a set: one bitboard for each binary
// digit of the count.
struct NeighbourCounts {
  std::array<Bitboard, 4> digits{};

  constexpr Bitboard AtLeast(int count) const {
    Bitboard cells = ~Bitboard{0};
    for (int i = 0; i < 4; ++i)
      cells = (count >> i & 1) != 0 ? cells & digits[i] : cells | digits[i];
    return cells;
  }
};

template <typename Board>
constexpr NeighbourCounts CountNeighbours(Bitboard cells) {
  using Digits = std::pair<Bitboard, Bitboard>;  // Ones and twos.
  const auto add = [](Bitboard a, Bitboard b, Bitboard c) {
    return Digits(a ^ b ^ c, (a & b) | ((a ^ b) & c));
  };
  if constexpr (Board::kHexagonal) {
    constexpr auto kSteps = Board::kNeighbours;
    const auto [a1, a2] = add(Pull<Board, kSteps[0]>(cells), Pull<Board, kSteps[1]>(cells),
                              Pull<Board, kSteps[2]>(cells));
    const auto [b1, b2] = add(Pull<Board, kSteps[3]>(cells), Pull<Board, kSteps[4]>(cells),
                              Pull<Board, kSteps[5]>(cells));
    const auto [twos, fours] = add(a2, b2, a1 & b1);
    return {{a1 ^ b1, twos, fours, 0}};
  } else {
    // The cells to either side, and the runs of three above and below.
    const Bitboard left = Pull<Board, Point{0, -1}>(cells);
    const Bitboard right = Pull<Board, Point{0, 1}>(cells);
    const auto [run1, run2] = add(left, right, cells & kAllCells<Board>);
    const auto [ones, carry] = add(left ^ right, run1 >> 8, run1 << 8 & kAllCells<Board>);
    const auto [twos, fours] = add(left & right, run2 >> 8, run2 << 8 & kAllCells<Board>);
    return {{ones, twos ^ carry, fours ^ (twos & carry), fours & twos & carry}};
  }
}

// The board's rings, from the rim inwards.
template <typename Board>
inline constexpr std::array<Bitboard, (Board::kSize + 1) / 2> kRings = [] {
  std::array<Bitboard, (Board::kSize + 1) / 2> rings{};
  constexpr auto kNear = StepTable<Board>(Board::kNeighbours);
  Bitboard left = kAllCells<Board>;
  for (Bitboard& ring : rings) {
    for (const int cell : Cells(left)) {
      if (std::cmp_less(Count(kNear[cell] & left), Board::kNeighbours.size())) ring |= Bit(cell);
    }
    left ^= ring;
  }
  return rings;
}();

}  // namespace sumito
