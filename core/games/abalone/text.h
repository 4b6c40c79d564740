// Position text and the three move notations of Abalone.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/rules/rules.h"

namespace sumito {

class AbaloneText : public Rules {
 public:
  explicit AbaloneText(const GameInfo& info) : Rules(info, Grid::Of<HexBoard>()) {}

  std::string FormatPosition(const Position& position) const final;
  Grid::Marks MarksOf(const Position& position) const final;
  std::string FormatMove(Move move, Notation notation) const final;

 private:
  absl::StatusOr<Position> ParseFields(std::span<const std::string_view> fields) const final;
  absl::StatusOr<Move> FindMove(const Position& position, std::string_view text,
                                Notation notation) const final;

  // APGN's and MiGs's forms, for two players.
  absl::StatusOr<Position> ParseApgnFields(std::span<const std::string_view> fields) const;
  absl::StatusOr<Position> ParseCellLists(std::span<const std::string_view> fields) const;
  // Reads the seat to move and what follows it, and checks the ejections.
  absl::StatusOr<Position> ParseTurn(std::span<const std::string_view> fields,
                                     Position position) const;
  absl::Status PlaceMarbles(std::string_view rows, std::string_view letters,
                            Position& position) const;

  // By seat: the letter of its marbles, and of its turn.
  std::string_view MarbleLetters() const;
  std::string_view TurnLetters() const;
};

}  // namespace sumito
