// What each side of a cloning game threatens, as inputs for the `nnue` model. One hidden layer
// over small tiles cannot take a maximum over the board, or look a move ahead.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/games/cloning/geometry.h"
#include "core/games/game.h"

namespace sumito {

template <typename Geometry>
class CloningTactics {
  using BoardShape = typename Geometry::Board;
  // A move's gain is the change in the lead: two for each stone converted, and one for a clone.
  static constexpr int kGainValues = 18;
  static constexpr int kCountValues = kCells + 1;

 public:
  // How many values each input has. Stored weights depend on these, and on what Tactics() returns.
  static constexpr std::array<int, 12> kTacticSizes = {kGainValues * kGainValues,
                                                       kGainValues* kGainValues,
                                                       9 * kGainValues,
                                                       9 * kGainValues,
                                                       kGainValues* kGainValues,
                                                       16 * 16,
                                                       kCountValues,
                                                       kCountValues,
                                                       kCountValues,
                                                       kCountValues,
                                                       kCountValues,
                                                       kCountValues};

  static constexpr std::array<int, kTacticSizes.size()> Tactics(const View& view) {
    const Bitboard empty = kAllCells<BoardShape> & ~(view.own | view.other | view.blocked);
    const Side own(view.own, empty);
    const Side other(view.other, empty);
    const GreediestMove move(own, other, own.targets);
    const GreediestMove threat(other, own, other.targets);

    // The position after the mover's greediest move.
    const Bitboard converted = Grow<BoardShape>(move.target) & view.other;
    const Bitboard moved =
        move.target | (move.gain % 2 == 0 ? JumpSource(own, other, move.target) : 0);
    const Side own_after(view.own ^ moved ^ converted, empty ^ moved);
    const Side other_after(view.other ^ converted, empty ^ moved);

    const Bitboard enclosed = ~Grow<BoardShape>(empty);
    const auto clones = [&](const Side& side) { return std::min(15, Count(side.near & empty)); };
    return {
        move.gain * kGainValues + GreediestMove(own, other, own.targets ^ move.target).gain,
        threat.gain * kGainValues + GreediestMove(other, own, other.targets ^ threat.target).gain,
        Count(Grow<BoardShape>(move.target) & view.own) * kGainValues + move.gain,
        Count(Grow<BoardShape>(threat.target) & view.other) * kGainValues + threat.gain,
        move.gain * kGainValues + GreediestMove(other_after, own_after, other_after.targets).gain,
        clones(own) * 16 + clones(other),
        Count(view.own & enclosed),
        Count(view.other & enclosed),
        Count(view.own & Grow<BoardShape>(other.targets)),
        Count(view.other & Grow<BoardShape>(own.targets)),
        Count(own_after.stones & ~Grow<BoardShape>(other_after.targets)),
        Count(other_after.stones & ~Grow<BoardShape>(own_after.targets))};
  }

 private:
  struct Side {
    Bitboard stones;
    Bitboard near;
    Bitboard reach;
    Bitboard targets;
    NeighbourCounts counts;

    constexpr Side(Bitboard cells, Bitboard empty)
        : stones(cells),
          near(Grow<BoardShape>(cells)),
          reach(Reach<Geometry>(cells)),
          targets(reach & empty),
          counts(CountNeighbours<BoardShape>(cells)) {}
  };

  // Narrows `cells` to those in `wanted`, if there are any, and returns whether there were.
  static constexpr bool NarrowTo(Bitboard& cells, Bitboard wanted) {
    const Bitboard both = cells & wanted;
    cells = both != 0 ? both : cells;
    return both != 0;
  }

  // The greatest gain among some targets, and the lowest cell that has it. Zeros if there is none.
  struct GreediestMove {
    int gain = 0;
    Bitboard target;

    constexpr GreediestMove(const Side& mover, const Side& victim, Bitboard targets)
        : target(targets) {
      Unroll<4>([&](auto i) { gain = 2 * gain + NarrowTo(target, victim.counts.digits[3 - i]); });
      gain = 2 * gain + NarrowTo(target, mover.near);
      target &= -target;
    }
  };

  // The stone that a jump to `target` would miss least: out of reach, and with fewest neighbours.
  static constexpr Bitboard JumpSource(const Side& mover, const Side& victim, Bitboard target) {
    Bitboard sources = Reach<Geometry>(target) & mover.stones;
    NarrowTo(sources, ~victim.reach);
    Unroll<4>([&](auto i) { NarrowTo(sources, ~mover.counts.digits[3 - i]); });
    return sources & -sources;
  }
};

}  // namespace sumito
