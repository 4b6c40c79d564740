// A board's shape at run time, for text, drawing and symmetry.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/board/boards.h"
#include "core/status/status.h"

namespace sumito {

// Where a rotation or reflection takes each cell.
using Symmetry = std::array<uint8_t, kCells>;

Bitboard Transform(const Symmetry& symmetry, Bitboard cells);

class Grid {
 public:
  // One character for each cell, by bit; 0 for an empty cell.
  using Marks = std::array<char, kCells>;

  template <typename Board>
  static const Grid& Of() {
    static const Grid kGrid = [] {
      Grid grid(Board::kSize, Board::kHexagonal);
      ForEachPoint<Board>([&](Point p) { grid.AddCell(p, Board::Cell(p)); });
      grid.FindSymmetries();
      return grid;
    }();
    return kGrid;
  }

  int size() const { return size_; }
  bool hexagonal() const { return hexagonal_; }
  Bitboard cells() const { return cells_; }
  // The cells of each row from left to right, top row first.
  const std::vector<std::vector<int>>& rows() const { return rows_; }
  // Eight for a square and twelve for the hexagon. The first is the identity.
  std::span<const Symmetry> symmetries() const { return symmetries_; }

  Point PointOf(int cell) const { return points_[cell]; }
  std::optional<int> CellAt(Point point) const;

  std::string Name(int cell) const;
  // Reads a name in lower case.
  std::optional<int> ParseCell(std::string_view name) const;

  // The board part of a position's text: rows from the top, digits for runs of empty cells.
  absl::StatusOr<Marks> ParseRows(std::string_view text, std::string_view letters) const;
  std::string FormatRows(const Marks& marks) const;

  // A picture for a terminal, with coordinates.
  std::string Draw(const Marks& marks) const;

 private:
  Grid(int size, bool hexagonal) : size_(size), hexagonal_(hexagonal), rows_(size) {}

  void AddCell(Point point, int cell);
  void FindSymmetries();

  int size_;
  bool hexagonal_;
  Bitboard cells_ = 0;
  std::vector<std::vector<int>> rows_;
  std::array<Point, kCells> points_{};
  std::vector<Symmetry> symmetries_;
};

}  // namespace sumito
