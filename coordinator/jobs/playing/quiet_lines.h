// Starts for self-play in the cloning games, in which both sides build up before they meet.
#pragma once

#include <array>
#include <cstdint>

#include "core/random/random.h"
#include "core/rules/rules.h"

namespace sumito {

// Uniformly random play is mostly jumps. It leaves each side a few loose stones, which one side
// often wins outright. These lines are clones that convert nothing, mostly on the rim and away from
// the other side. Stored jobs depend on the order in which they draw their random numbers.
class QuietLines {
 public:
  explicit QuietLines(const Rules& rules);

  // A side that has no such clone plays any move.
  Position Play(Position position, uint32_t plies, Random& random) const;

 private:
  // The cells within each distance of some stones.
  using Surroundings = std::array<Bitboard, 4>;

  Surroundings Around(Bitboard stones) const;
  void Join(Surroundings& around, int cell) const;
  // One of `cells` for the mover's next stone, or -1.
  int ChooseCell(Bitboard cells, const Surroundings& other, Random& random) const;

  const Rules* rules_;
  std::array<Surroundings, kCells> around_{};
  Bitboard rim_ = 0;
};

}  // namespace sumito
