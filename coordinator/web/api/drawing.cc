#include "coordinator/web/api/drawing.h"

#include <cmath>
#include <numbers>

#include "core/games/abalone/moves.h"

namespace sumito {
namespace {

// `point` may be off the board.
Json PlaceOf(const Grid& grid, Point point) {
  const double middle = (grid.size() - 1) / 2.0;
  const double right = point.column - middle;
  const double down = middle - point.row;
  if (!grid.hexagonal()) return {right, down};
  return {right + down / 2, std::round(500 * std::numbers::sqrt3 * down) / 1000};
}

int SeatAt(const Position& position, int cell) {
  for (int seat = 0; seat < kMaxSeats; ++seat) {
    if ((position.pieces[seat] & Bit(cell)) != 0) return seat;
  }
  return -1;
}

Json DrawMarbleMove(const Grid& grid, const Position& before, Move move) {
  const abalone::Effect& effect = abalone::kEffects[move];
  Json steps = Json::array();
  for (const int cell : Cells(effect.group | effect.pushed)) {
    const Point to = grid.PointOf(cell) + abalone::StepOf(abalone::DirectionOf(move));
    const char* kind = (effect.pushed & Bit(cell)) != 0 ? "push" : "move";
    steps.push_back({{"kind", grid.CellAt(to) ? kind : "eject"},
                     {"seat", SeatAt(before, cell)},
                     {"from", PlaceOf(grid, grid.PointOf(cell))},
                     {"to", PlaceOf(grid, to)}});
  }
  return steps;
}

}  // namespace

Json DrawBoard(const Rules& rules) {
  const Grid& grid = rules.grid();
  Json cells = Json::array();
  for (const std::vector<int>& row : grid.rows()) {
    for (const int cell : row)
      cells.push_back({{"name", grid.Name(cell)}, {"at", PlaceOf(grid, grid.PointOf(cell))}});
  }
  return {{"game", rules.name()},        {"hexagonal", grid.hexagonal()},
          {"size", grid.size()},         {"ejects", rules.info().ejects},
          {"seats", rules.info().seats}, {"sides", rules.info().sides},
          {"cells", std::move(cells)}};
}

Json DrawPosition(const Rules& rules, const Position& position) {
  std::string cells;
  for (const std::vector<int>& row : rules.grid().rows()) {
    for (const int cell : row) {
      const int seat = SeatAt(position, cell);
      const char vacant = (position.blocked & Bit(cell)) != 0 ? '#' : '.';
      cells += seat < 0 ? vacant : static_cast<char>('0' + seat);
    }
  }
  Json material = Json::array();
  for (int side = 0; side < rules.info().sides; ++side)
    material.push_back(rules.Material(position, side));
  return {{"cells", cells},
          {"seat", position.seat},
          {"material", std::move(material)},
          {"fen", rules.FormatPosition(position)}};
}

Json DrawMove(const Rules& rules, const Position& before, Move move) {
  const Grid& grid = rules.grid();
  if (move == kPass) return Json::array();
  if (rules.info().ejects) return DrawMarbleMove(grid, before, move);
  // A jump's row is the cell that it leaves.
  const bool jumps = MoveRow(move) < kCells;
  const Json to = PlaceOf(grid, grid.PointOf(MoveCell(move)));
  Json steps = Json::array();
  steps.push_back({{"kind", jumps ? "jump" : "clone"},
                   {"seat", before.seat},
                   {"from", jumps ? PlaceOf(grid, grid.PointOf(MoveRow(move))) : to},
                   {"to", to}});
  return steps;
}

}  // namespace sumito
