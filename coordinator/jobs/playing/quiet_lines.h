// Starts for the cloning games, in which both sides build up before they meet.
#pragma once

#include <array>
#include <cstdint>

#include "core/random/random.h"
#include "core/rules/rules.h"

namespace sumito {

// Uniformly random play is mostly jumps. It leaves each side a few loose stones, which one side
// often wins outright. These lines are clones that convert nothing. Stored jobs depend on the order
// in which they draw their random numbers.
class QuietLines {
 public:
  // How likely a cell is to be chosen, by whether it is on the rim (1), out of the other side's
  // reach (2), and further still (4).
  using Odds = std::array<uint32_t, 8>;
  // As good players begin.
  static constexpr Odds kSound = {1, 3, 10, 30, 5, 15, 50, 150};
  // For lines that no random plies follow. Sound ones are so alike that their games often merge.
  static constexpr Odds kVaried = {1, 1, 6, 6, 6, 6, 6, 6};

  explicit QuietLines(const Rules& rules);

  // A side that has no such clone plays any move.
  Position Play(Position position, uint32_t plies, const Odds& odds, Random& random) const;

 private:
  // The cells within each distance of some stones.
  using Surroundings = std::array<Bitboard, 4>;

  Surroundings Around(Bitboard stones) const;
  void Join(Surroundings& around, int cell) const;
  // One of `cells` for the mover's next stone, or -1.
  int ChooseCell(Bitboard cells, const Surroundings& other, const Odds& odds, Random& random) const;

  const Rules* rules_;
  std::array<Surroundings, kCells> around_{};
  Bitboard rim_ = 0;
};

}  // namespace sumito
