// The boards and jumps that tell the cloning games apart.
#pragma once

#include <array>

#include "core/board/boards.h"

namespace sumito {

// The cells at distance two on a square board.
inline constexpr std::array<Point, 16> kSquareRing = {{{2, -2},
                                                       {2, -1},
                                                       {2, 0},
                                                       {2, 1},
                                                       {2, 2},
                                                       {1, -2},
                                                       {1, 2},
                                                       {0, -2},
                                                       {0, 2},
                                                       {-1, -2},
                                                       {-1, 2},
                                                       {-2, -2},
                                                       {-2, -1},
                                                       {-2, 0},
                                                       {-2, 1},
                                                       {-2, 2}}};

template <int N>
struct AtaxxGeometry {
  using Board = SquareBoard<N>;
  static constexpr auto kJumps = kSquareRing;
  static constexpr bool kJumpsWholeRing = true;
};

struct DominateGeometry {
  using Board = SquareBoard<8>;
  static constexpr std::array<Point, 4> kJumps = {{{2, 0}, {0, -2}, {0, 2}, {-2, 0}}};
  static constexpr bool kJumpsWholeRing = false;
};

struct HexxagonGeometry {
  using Board = HexBoard;
  static constexpr std::array<Point, 12> kJumps = {{{0, 2},
                                                    {1, 2},
                                                    {2, 2},
                                                    {2, 1},
                                                    {2, 0},
                                                    {1, -1},
                                                    {0, -2},
                                                    {-1, -2},
                                                    {-2, -2},
                                                    {-2, -1},
                                                    {-2, 0},
                                                    {-1, 1}}};
  static constexpr bool kJumpsWholeRing = true;
};

// `stones`, and every cell that a clone or jump from one of them could land on.
template <typename Geometry>
constexpr Bitboard Reach(Bitboard stones) {
  using Board = typename Geometry::Board;
  if constexpr (Geometry::kJumpsWholeRing) {
    return Grow<Board>(Grow<Board>(stones));
  } else {
    return Grow<Board>(stones) | PullAny<Board, Geometry::kJumps>(stones);
  }
}

}  // namespace sumito
