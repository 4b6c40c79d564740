// Openings for the cloning games, in which both sides build up before they meet.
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
  struct Style {
    // The first plies are jumps that convert nothing, which make for many more lines.
    uint32_t jumps = 0;
    uint32_t clones = 0;
    // So does caring less for the rim and the distance.
    bool spread = false;
  };

  explicit QuietLines(const Rules& rules);

  // A side that has no such clone plays any move.
  Position Play(Position position, Style style, Random& random) const;
  // Whether the stones are as level as in `start`, and the mover can convert no more than two.
  bool IsCalm(const Position& start, const Position& position) const;

 private:
  // The cells within each distance of some stones.
  using Surroundings = std::array<Bitboard, 4>;

  Surroundings Around(Bitboard stones) const;
  void Join(Surroundings& around, int cell) const;
  // One of `cells` for the mover's next stone, or -1.
  int ChooseCell(Bitboard cells, const Surroundings& other, bool spread, Random& random) const;
  // Returns false if the stone that it draws has none.
  bool Jump(Position& position, const Surroundings& other, bool spread, Random& random) const;

  const Rules* rules_;
  std::array<Surroundings, kCells> around_{};
  Bitboard rim_ = 0;
};

}  // namespace sumito
