#include "coordinator/jobs/playing/quiet_lines.h"

#include <algorithm>
#include <cstdlib>

namespace sumito {

QuietLines::QuietLines(const Rules& rules) : rules_(&rules) {
  const Grid& grid = rules.grid();
  for (const int from : Cells(grid.cells())) {
    for (const int to : Cells(grid.cells())) {
      const auto [x, y] = grid.PointOf(from);
      const auto [to_x, to_y] = grid.PointOf(to);
      const int across = grid.hexagonal() ? std::abs(x - to_x - y + to_y) : 0;
      for (size_t distance = std::max({std::abs(x - to_x), std::abs(y - to_y), across});
           distance < within_.size(); ++distance)
        within_[distance][from] |= Bit(to);
    }
    if (Count(within_[1][from]) < (grid.hexagonal() ? 7 : 9)) rim_ |= Bit(from);
  }
}

Bitboard QuietLines::Around(Bitboard cells, int distance) const {
  Bitboard around = 0;
  for (const int cell : Cells(cells)) around |= within_[distance][cell];
  return around;
}

int QuietLines::ChooseCell(const Position& position, Random& random) const {
  const Bitboard own = position.pieces[position.seat];
  const Bitboard other = position.pieces[1 - position.seat];
  const Bitboard in_reach = Around(other, 2);
  const Bitboard near = Around(other, 3);
  int chosen = -1;
  uint32_t total = 0;
  for (const int cell : Cells(Around(own, 1) & ~(own | position.blocked | Around(other, 1)))) {
    const auto outside = [&](Bitboard cells, uint32_t odds) {
      return (cells & Bit(cell)) == 0 ? odds : 1;
    };
    const uint32_t weight = outside(~rim_, 3) * outside(in_reach, 10) * outside(near, 5);
    total += weight;
    if (random.Below(total) < weight) chosen = cell;
  }
  return chosen;
}

Position QuietLines::Play(Position position, uint32_t plies, Random& random) const {
  for (; plies > 0; --plies) {
    const MoveList moves = rules_->LegalMoves(position);
    if (moves.empty()) break;
    const int cell = ChooseCell(position, random);
    const auto* clone = std::ranges::find_if(moves, [&](Move move) {
      if (MoveCell(move) != cell) return false;
      Position next = position;
      rules_->Play(next, move);
      return next.pieces[position.seat] == (position.pieces[position.seat] | Bit(cell));
    });
    rules_->Play(position, clone != moves.end() ? *clone : moves[random.Below(moves.size())]);
  }
  return position;
}

}  // namespace sumito
