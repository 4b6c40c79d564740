#include "coordinator/jobs/playing/quiet_lines.h"

#include <algorithm>
#include <cstdlib>

#include "core/games/cloning/cloning.h"

namespace sumito {

QuietLines::QuietLines(const Rules& rules) : rules_(&rules) {
  const Grid& grid = rules.grid();
  for (const int from : Cells(grid.cells())) {
    for (const int to : Cells(grid.cells())) {
      const auto [x, y] = grid.PointOf(from);
      const auto [to_x, to_y] = grid.PointOf(to);
      const int across = grid.hexagonal() ? std::abs(x - to_x - y + to_y) : 0;
      for (size_t distance = std::max({std::abs(x - to_x), std::abs(y - to_y), across});
           distance < around_[from].size(); ++distance)
        around_[from][distance] |= Bit(to);
    }
    if (Count(around_[from][1]) < (grid.hexagonal() ? 7 : 9)) rim_ |= Bit(from);
  }
}

QuietLines::Surroundings QuietLines::Around(Bitboard stones) const {
  Surroundings around{};
  for (const int cell : Cells(stones)) Join(around, cell);
  return around;
}

void QuietLines::Join(Surroundings& around, int cell) const {
  for (size_t distance = 0; distance < around.size(); ++distance)
    around[distance] |= around_[cell][distance];
}

int QuietLines::ChooseCell(Bitboard cells, const Surroundings& other, const Odds& odds,
                           Random& random) const {
  int chosen = -1;
  uint32_t total = 0;
  for (const int cell : Cells(cells)) {
    const uint32_t weight =
        odds[(rim_ >> cell & 1) + 2 * (~other[2] >> cell & 1) + 4 * (~other[3] >> cell & 1)];
    total += weight;
    // Without a branch, which would be mispredicted half the time.
    chosen += (cell - chosen) * static_cast<int>(random.Below(total) < weight);
  }
  return chosen;
}

Position QuietLines::Play(Position position, uint32_t plies, const Odds& odds,
                          Random& random) const {
  std::array<Surroundings, 2> sides = {Around(position.pieces[0]), Around(position.pieces[1])};
  for (uint32_t ply = 0; ply < plies && rules_->Judge(position) == 0; ++ply) {
    Surroundings& own = sides[position.seat];
    const Surroundings& other = sides[1 - position.seat];
    const int cell =
        ChooseCell(own[1] & ~(own[0] | position.blocked | other[1]), other, odds, random);
    if (cell >= 0) {
      rules_->Play(position, MakeMove(kCloneRow, cell));
      Join(own, cell);
    } else {
      const MoveList moves = rules_->LegalMoves(position);
      rules_->Play(position, moves[random.Below(moves.size())]);
      sides = {Around(position.pieces[0]), Around(position.pieces[1])};
    }
  }
  return position;
}

}  // namespace sumito
