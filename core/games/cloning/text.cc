#include "core/games/cloning/text.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "core/games/cloning/cloning.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr size_t kWidestSmallBoard = 6;

// The letters of the first and second player, told by which ones `text` uses.
absl::StatusOr<std::string_view> FindDialect(std::string_view text) {
  const auto has = [&](std::string_view letters) {
    return std::ranges::any_of(letters,
                               [&](char c) { return text.find(c) != std::string_view::npos; });
  };
  if (has("xo") || !has("bwr")) return "xo";
  if (has("w")) return "bw";
  if (has("r")) return "rb";
  return BadInput(
      "'b' is the first player beside 'w' but the second beside 'r', and neither is "
      "here; write x and o instead");
}

// Fairy-Stockfish and pychess write P and p for the stones, * for a blocked cell and perhaps a
// pocket, and call the first player w.
void RespellFairyPosition(std::string_view written, std::string& board, std::string& mover) {
  board = written.substr(0, written.find('['));
  for (char& c : board) {
    if (const size_t i = std::string_view("Pp*").find(c); i != std::string_view::npos) c = "xo-"[i];
  }
  if (mover == "w" || mover == "b") mover = mover == "w" ? "x" : "o";
}

// A smaller rectangle becomes the corner at a1 of a square board whose other cells are blocked.
// Anything else is left for the grid to refuse.
std::string PadSmallBoard(const Grid& grid, const std::string& board) {
  const auto size = static_cast<size_t>(grid.size());
  if (grid.hexagonal() || std::cmp_greater_equal(std::ranges::count(board, '/') + 1, size))
    return board;
  const auto width_of = [](std::string_view row) {
    size_t width = 0;
    for (const char c : row) width += IsDigit(c) ? c - '0' : 1;
    return width;
  };
  const std::vector<std::string_view> rows = Split(board, '/');
  const size_t width = width_of(rows[0]);
  // A wider one is the board of another game, or has lost a row.
  if (width == 0 || width > kWidestSmallBoard) return board;
  std::vector<std::string> padded(size - rows.size(), std::string(size, '-'));
  for (const std::string_view row : rows) {
    if (width_of(row) != width) return board;
    padded.emplace_back(row).append(size - width, '-');
  }
  return Join(padded, "/");
}

// Nearly every position is spelt as Sumito spells it, and every game's is read more than once. This
// reads such a board without a branch that depends on it, and declines any other.
bool ReadUsualBoard(std::span<const Bitboard> places, int rows, std::string_view board,
                    Position& position) {
  enum Kind : uint8_t { kOther, kFirst, kSecond, kBlocked, kSlash, kRun, kKinds };
  struct Letter {
    Kind kind;
    uint8_t places;
  };
  static constexpr auto kLetters = [] {
    std::array<Letter, 256> letters{};
    for (uint8_t run = 1; run <= 9; ++run) letters['0' + run] = {kRun, run};
    letters['x'] = {kFirst, 1};
    letters['o'] = {kSecond, 1};
    letters['-'] = {kBlocked, 1};
    letters['/'] = {kSlash, 1};
    return letters;
  }();
  std::array<Bitboard, kKinds> cells{};
  size_t place = 0;
  int slashes = 0;
  for (const char c : board) {
    const Letter letter = kLetters[static_cast<uint8_t>(c)];
    if (place >= places.size() || letter.kind == kOther) return false;
    cells[letter.kind] |= places[place];
    slashes += letter.kind == kSlash ? 1 : 0;
    place += letter.places;
  }
  // With a slash on every place between rows, nothing else can be on one.
  if (place != places.size() || cells[kSlash] != 0 || slashes + 1 != rows) return false;
  position.pieces = {cells[kFirst], cells[kSecond]};
  position.blocked = cells[kBlocked];
  return true;
}

absl::Status ReadAnyBoard(const Grid& grid, std::span<const std::string_view> fields,
                          Position& position) {
  std::string board = Lower(fields[0]);
  std::string mover = Lower(fields[1]);
  if (board.find('p') != std::string::npos) RespellFairyPosition(fields[0], board, mover);
  SUMITO_ASSIGN_OR_RETURN(const std::string_view players, FindDialect(board + mover));
  SUMITO_ASSIGN_OR_RETURN(const Grid::Marks marks,
                          grid.ParseRows(PadSmallBoard(grid, board), std::string(players) + '-'));
  for (const int cell : Cells(grid.cells())) {
    if (marks[cell] == 0) continue;
    (marks[cell] == '-' ? position.blocked : position.pieces[marks[cell] == players[0] ? 0 : 1]) |=
        Bit(cell);
  }
  if (mover.size() != 1 || players.find(mover) == std::string_view::npos) {
    return BadInput("the side to move is {} but must be {} or {}", Quote(fields[1]), players[0],
                    players[1]);
  }
  position.seat = mover[0] == players[0] ? 0 : 1;
  return absl::OkStatus();
}

}  // namespace

CloningText::CloningText(const GameInfo& info, const Grid& grid) : Rules(info, grid) {
  for (const std::vector<int>& row : grid.rows()) {
    if (!places_.empty()) places_.push_back(0);
    for (const int cell : row) places_.push_back(Bit(cell));
  }
}

Grid::Marks CloningText::MarksOf(const Position& position) const {
  Grid::Marks marks{};
  for (const int cell : Cells(position.pieces[0])) marks[cell] = 'x';
  for (const int cell : Cells(position.pieces[1])) marks[cell] = 'o';
  for (const int cell : Cells(position.blocked)) marks[cell] = '-';
  return marks;
}

std::string CloningText::FormatPosition(const Position& position) const {
  std::string text = grid().FormatRows(MarksOf(position));
  text.append(position.seat == 0 ? " x " : " o ").append(std::to_string(position.clock)) += ' ';
  text += std::to_string(position.move_number);
  return text;
}

absl::StatusOr<Position> CloningText::ParseFields(std::span<const std::string_view> fields) const {
  if (fields.size() < 2) return BadInput("it needs a board and the side to move");
  Position position;
  position.seat = fields[1] == "o" ? 1 : 0;
  if ((fields[1] != "x" && fields[1] != "o") ||
      !ReadUsualBoard(places_, grid().size(), fields[0], position))
    SUMITO_RETURN_IF_ERROR(ReadAnyBoard(grid(), fields, position));
  SUMITO_RETURN_IF_ERROR(ParseCounters(fields.subspan(2), position));
  return position;
}

std::string CloningText::FormatMove(Move move, Notation /*notation*/) const {
  if (move == kPass) return "0000";
  const std::string target = grid().Name(MoveCell(move));
  return MoveRow(move) == kCloneRow ? target : grid().Name(MoveRow(move)) + target;
}

absl::StatusOr<Move> CloningText::FindMove(const Position& position, std::string_view text,
                                           Notation /*notation*/) const {
  if (text == "0000" || text == "pass" || text == "null" || text == "a1a1") {
    if (IsLegal(position, kPass)) return kPass;
    return BadInput("is illegal: a side that can move may not pass");
  }
  if (text.starts_with("p@")) text.remove_prefix(2);
  const bool has_source = text.size() == 4;
  const std::optional<int> source = grid().ParseCell(text.substr(0, 2));
  const std::optional<int> target = grid().ParseCell(has_source ? text.substr(2) : text);
  if (!source || !target)
    return BadInput("is not a move on this board; write a cell, two cells or 0000");
  if (((position.pieces[0] | position.pieces[1] | position.blocked) & Bit(*target)) != 0) {
    return BadInput("is illegal: {} is not empty", grid().Name(*target));
  }
  if (has_source && (position.pieces[position.seat] & Bit(*source)) == 0) {
    return BadInput("is illegal: the mover has no stone on {}", grid().Name(*source));
  }
  const bool clone = !has_source || (Neighbours(*target) & Bit(*source)) != 0;
  const Move move = MakeMove(clone ? kCloneRow : *source, *target);
  if (IsLegal(position, move)) return move;
  return BadInput("is illegal: {} is out of reach", grid().Name(*target));
}

}  // namespace sumito
