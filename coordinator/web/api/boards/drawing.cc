#include "coordinator/web/api/boards/drawing.h"

#include <cmath>
#include <numbers>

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
      const int seat = SeatOn(position, cell);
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
  Json steps = Json::array();
  for (const MoveStep& step : rules.StepsOf(before, move)) {
    steps.push_back({{"kind", step.kind},
                     {"seat", step.seat},
                     {"from", PlaceOf(grid, step.from)},
                     {"to", PlaceOf(grid, step.to)}});
  }
  return steps;
}

Json DescribeMove(const Rules& rules, const Position& before, Move move) {
  return {{"move", rules.FormatMove(move, Notation::kAbaPro)},
          {"seat", before.seat},
          {"number", before.move_number},
          {"steps", DrawMove(rules, before, move)}};
}

}  // namespace sumito
