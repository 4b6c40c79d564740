#include "core/games/abalone/text.h"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <vector>

#include "core/games/abalone/moves.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

std::string NamePoints(std::initializer_list<Point> points) {
  std::string text;
  for (const Point point : points) text += Grid::Of<HexBoard>().Name(HexBoard::Cell(point));
  return text;
}

// Every spelling of a move, without its star. The first is the one that Sumito writes.
std::vector<std::string> Spellings(Move move, Notation notation) {
  if (move == kPass) return {"0000", "pass"};
  const abalone::Kind kind = abalone::KindOf(move);
  const int size = abalone::kGroupSize[kind];
  const Point step = abalone::StepOf(abalone::DirectionOf(move));
  const Point tail = Grid::Of<HexBoard>().PointOf(MoveCell(move));
  const Point head = tail + abalone::AxisOf(abalone::DirectionOf(move), kind) * (size - 1);
  if (notation == Notation::kAbaPro) {
    if (!abalone::IsSideways(kind)) return {NamePoints({tail, tail + step})};
    return {NamePoints({tail, head, tail + step}), NamePoints({head, tail, head + step}),
            NamePoints({tail, head, tail + step, head + step}),
            NamePoints({head, tail, head + step, tail + step})};
  }
  int distance = 1;
  if (notation == Notation::kPlayStrategy) {
    distance += abalone::kPushedSize[kind] - (abalone::kEffects[move].Ejects() ? 1 : 0);
  }
  return {NamePoints({tail, head + step * distance})};
}

absl::Status ExplainIllegalMove(const Position& position, std::string_view text,
                                Notation notation) {
  if (text == "0000" || text == "pass")
    return BadInput("is illegal: a seat that can move may not pass");
  const Grid& grid = Grid::Of<HexBoard>();
  const size_t most = notation == Notation::kAbaPro ? 8 : 4;
  bool cells = text.size() >= 4 && text.size() <= most;
  for (size_t i = 0; cells && i < text.size(); i += 2)
    cells = grid.ParseCell(text.substr(i, 2)).has_value();
  if (!cells) return BadInput("is not a move in {} notation", NotationName(notation));
  const Bitboard first = Bit(grid.ParseCell(text.substr(0, 2)).value_or(0));
  if ((position.pieces[position.seat] & first) == 0) {
    return BadInput("is illegal: the mover has no marble on {}", text.substr(0, 2));
  }
  return BadInput("is illegal in {} notation: no group from {} can move there",
                  NotationName(notation), text.substr(0, 2));
}

}  // namespace

std::string_view AbaloneText::MarbleLetters() const {
  return info().seats == 2 ? "Ss" : TurnLetters();
}

std::string_view AbaloneText::TurnLetters() const {
  return info().seats == 2 ? "bw" : std::string_view("abcdef").substr(0, info().seats);
}

Grid::Marks AbaloneText::MarksOf(const Position& position) const {
  Grid::Marks marks{};
  for (int seat = 0; seat < info().seats; ++seat) {
    for (const int cell : Cells(position.pieces[seat])) marks[cell] = MarbleLetters()[seat];
  }
  return marks;
}

std::string AbaloneText::FormatPosition(const Position& position) const {
  std::string text = grid().FormatRows(MarksOf(position));
  for (int seat = 0; seat < info().seats; ++seat)
    text += fmt::format(" {}", position.ejected[seat]);
  return fmt::format("{} {} {} {}", text, TurnLetters()[position.seat], position.clock,
                     position.move_number);
}

absl::StatusOr<Position> AbaloneText::ParseFields(std::span<const std::string_view> fields) const {
  const int seats = info().seats;
  if (std::ssize(fields) < seats + 2) {
    return BadInput("it needs a board, {} ejection counts and the seat to move", seats);
  }
  const std::string board = seats == 2 ? std::string(fields[0]) : Lower(fields[0]);
  SUMITO_ASSIGN_OR_RETURN(const Grid::Marks marks, grid().ParseRows(board, MarbleLetters()));
  Position position;
  for (const int cell : Cells(grid().cells())) {
    if (marks[cell] != 0) position.pieces[MarbleLetters().find(marks[cell])] |= Bit(cell);
  }
  for (int seat = 0; seat < seats; ++seat) {
    const std::optional<uint8_t> ejected = ParseNumber<uint8_t>(fields[seat + 1]);
    if (!ejected || *ejected > abalone::kEjectionsToWin) {
      return BadInput("an ejection count is {} but must be from 0 to 6", Quote(fields[seat + 1]));
    }
    position.ejected[seat] = *ejected;
  }
  int finished = 0;
  for (int side = 0; side < info().sides; ++side) {
    if (Material(position, side) > abalone::kEjectionsToWin)
      return BadInput("a team has ejected more than six");
    finished += Material(position, side) / abalone::kEjectionsToWin;
  }
  if (finished > 1) return BadInput("more than one side has ejected six");
  const std::string_view mover = fields[seats + 1];
  const size_t seat = TurnLetters().find(Lower(mover));
  if (mover.size() != 1 || seat == std::string_view::npos) {
    return BadInput("the seat to move is {} but must be one of {}", Quote(mover),
                    Quote(TurnLetters()));
  }
  position.seat = static_cast<uint8_t>(seat);
  SUMITO_RETURN_IF_ERROR(ParseCounters(fields.subspan(seats + 2), position));
  return position;
}

std::string AbaloneText::FormatMove(Move move, Notation notation) const {
  return Spellings(move, notation).front() + (abalone::kEffects[move].Ejects() ? "*" : "");
}

absl::StatusOr<Move> AbaloneText::FindMove(const Position& position, std::string_view text,
                                           Notation notation) const {
  const bool starred = text.ends_with('*');
  std::string plain(text.substr(0, text.size() - (starred ? 1 : 0)));
  std::erase(plain, '-');
  // Every spelling starts with a marble of the group.
  const Bitboard first = Bit(grid().ParseCell(plain.substr(0, 2)).value_or(kCells - 1));
  std::vector<Move> fits;
  for (const Move move : LegalMoves(position)) {
    if (move != kPass && (abalone::kEffects[move].group & first) == 0) continue;
    if (std::ranges::count(Spellings(move, notation), plain) > 0) fits.push_back(move);
  }
  if (fits.empty()) return ExplainIllegalMove(position, plain, notation);
  if (fits.size() > 1) {
    return BadInput("is ambiguous in {} notation: it fits {} and {} (abapro)",
                    NotationName(notation), FormatMove(fits[0], Notation::kAbaPro),
                    FormatMove(fits[1], Notation::kAbaPro));
  }
  if (starred && !abalone::kEffects[fits[0]].Ejects())
    return BadInput("has a star but ejects nothing");
  return fits[0];
}

}  // namespace sumito
