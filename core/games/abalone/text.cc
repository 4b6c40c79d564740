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

absl::Status ParseEjections(std::string_view text, uint8_t& ejected) {
  const std::optional<uint8_t> count = ParseNumber<uint8_t>(text);
  if (!count || *count > abalone::kEjectionsToWin)
    return BadInput("an ejection count is {} but must be from 0 to 6", Quote(text));
  ejected = *count;
  return absl::OkStatus();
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

absl::Status AbaloneText::PlaceMarbles(std::string_view rows, std::string_view letters,
                                       Position& position) const {
  SUMITO_ASSIGN_OR_RETURN(const Grid::Marks marks, grid().ParseRows(rows, letters));
  for (const int cell : Cells(grid().cells())) {
    if (marks[cell] != 0) position.pieces[letters.find(marks[cell])] |= Bit(cell);
  }
  return absl::OkStatus();
}

absl::StatusOr<Position> AbaloneText::ParseFields(std::span<const std::string_view> fields) const {
  const int seats = info().seats;
  if (seats == 2 && !fields.empty()) {
    const auto has = [&](char c) { return fields[0].find(c) != std::string_view::npos; };
    if (!has('/') && (has(',') || has('_'))) return ParseCellLists(fields);
    if (fields.size() > 1 && !IsDigit(fields[1][0]) && (has('w') || has('W')))
      return ParseApgnFields(fields);
  }
  if (std::ssize(fields) < seats + 2) {
    return BadInput("it needs a board, {} ejection counts and the seat to move", seats);
  }
  Position position;
  SUMITO_RETURN_IF_ERROR(PlaceMarbles(seats == 2 ? std::string(fields[0]) : Lower(fields[0]),
                                      MarbleLetters(), position));
  for (int seat = 0; seat < seats; ++seat)
    SUMITO_RETURN_IF_ERROR(ParseEjections(fields[seat + 1], position.ejected[seat]));
  return ParseTurn(fields.subspan(seats + 1), position);
}

// As in "rows-5b4w b", where Black has lost five marbles and White four.
absl::StatusOr<Position> AbaloneText::ParseApgnFields(
    std::span<const std::string_view> fields) const {
  const std::string board = Lower(fields[0]);
  const size_t dash = board.find('-');
  Position position;
  SUMITO_RETURN_IF_ERROR(PlaceMarbles(board.substr(0, dash), "bw", position));
  if (dash != std::string::npos) {
    const std::string lost = board.substr(dash + 1);
    if (lost.size() != 4 || lost[1] != 'b' || lost[3] != 'w')
      return BadInput("the marbles lost are {} but must be as in 5b4w", Quote(lost));
    SUMITO_RETURN_IF_ERROR(ParseEjections(lost.substr(0, 1), position.ejected[1]));
    SUMITO_RETURN_IF_ERROR(ParseEjections(lost.substr(2, 1), position.ejected[0]));
  }
  return ParseTurn(fields.subspan(1), position);
}

// As in "0a1a2b1,0a4a5b4" or "0a12b1_0a45b4": for each colour, the marbles lost and its cells.
absl::StatusOr<Position> AbaloneText::ParseCellLists(
    std::span<const std::string_view> fields) const {
  const std::string text = Lower(fields[0]);
  const std::vector<std::string_view> lists = Split(text, text[text.find_first_of(",_")]);
  if (lists.size() != 2 || lists[0].size() < 3 || lists[1].size() < 3)
    return BadInput("it needs two lists of cells, each after the number of marbles lost");
  Position position;
  for (int seat = 0; seat < 2; ++seat) {
    const std::string_view list = lists[seat];
    SUMITO_RETURN_IF_ERROR(ParseEjections(list.substr(0, 1), position.ejected[seat ^ 1]));
    std::string name = "??";
    for (size_t i = 1; i < list.size(); ++i) {
      if (!IsDigit(list[i]) && i + 1 < list.size()) name[0] = list[i++];
      name[1] = list[i];
      const std::optional<int> cell = grid().ParseCell(name);
      if (!cell) return BadInput("{} is not a cell", Quote(name));
      if (((position.pieces[0] | position.pieces[1]) & Bit(*cell)) != 0)
        return BadInput("{} is listed twice", name);
      position.pieces[seat] |= Bit(*cell);
    }
  }
  std::vector<std::string_view> turn(fields.begin() + 1, fields.end());
  if (turn.empty() || turn[0] == ";") turn.insert(turn.begin(), "b");
  return ParseTurn(turn, position);
}

absl::StatusOr<Position> AbaloneText::ParseTurn(std::span<const std::string_view> fields,
                                                Position position) const {
  int finished = 0;
  for (int side = 0; side < info().sides; ++side) {
    if (Material(position, side) > abalone::kEjectionsToWin)
      return BadInput("a team has ejected more than six");
    finished += Material(position, side) / abalone::kEjectionsToWin;
  }
  if (finished > 1) return BadInput("more than one side has ejected six");
  const std::string_view mover = fields[0];
  const size_t seat = TurnLetters().find(Lower(mover));
  if (mover.size() != 1 || seat == std::string_view::npos) {
    return BadInput("the seat to move is {} but must be one of {}", Quote(mover),
                    Quote(TurnLetters()));
  }
  position.seat = static_cast<uint8_t>(seat);
  SUMITO_RETURN_IF_ERROR(ParseCounters(fields.subspan(1), position));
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
