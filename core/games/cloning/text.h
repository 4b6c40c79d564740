// Position and move text of the cloning games, which is the same on every board.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/rules/rules.h"

namespace sumito {

class CloningText : public Rules {
 public:
  CloningText(const GameInfo& info, const Grid& grid);

  std::string FormatPosition(const Position& position) const final;
  Grid::Marks MarksOf(const Position& position) const final;
  std::string FormatMove(Move move, Notation notation) const final;

 private:
  absl::StatusOr<Position> ParseFields(std::span<const std::string_view> fields) const final;
  absl::StatusOr<Move> FindMove(const Position& position, std::string_view text,
                                Notation notation) const final;

  virtual Bitboard Neighbours(int cell) const = 0;

  // For each place in a board's text, its cell. One without any lies between each two rows.
  std::vector<Bitboard> places_;
};

}  // namespace sumito
