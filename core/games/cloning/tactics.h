// What each side of a cloning game threatens, as inputs for the `nnue` model. One hidden layer
// over small tiles cannot take a maximum over the board, or look a move ahead.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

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
    return Tactics(view, [](auto /*pause*/) {});
  }

  // The same, calling meanwhile(n) for each constant n below kTacticPauses along the way. The work
  // here needs no memory, so it can hide the waits of work that does.
  static constexpr int kTacticPauses = 6;
  template <typename Meanwhile>
  [[gnu::always_inline]] static constexpr std::array<int, kTacticSizes.size()> Tactics(
      const View& view, Meanwhile meanwhile) {
    const Bitboard empty = kAllCells<BoardShape> & ~(view.own | view.other | view.blocked);
    meanwhile(std::integral_constant<int, 0>());
    const Side own(view.own, empty);
    const Side other(view.other, empty);
    meanwhile(std::integral_constant<int, 1>());
    const GreediestMove move(own, other, own.targets);
    const int second_move = GreediestMove(own, other, own.targets ^ move.target).gain;
    meanwhile(std::integral_constant<int, 2>());
    const GreediestMove threat(other, own, other.targets);
    const int second_threat = GreediestMove(other, own, other.targets ^ threat.target).gain;
    meanwhile(std::integral_constant<int, 3>());

    // The position after the mover's greediest move.
    const Bitboard converted = move.around & view.other;
    const Bitboard moved =
        move.target | (JumpSource(own, other, move.target) & (move.gain % 2 - Bitboard{1}));
    meanwhile(std::integral_constant<int, 4>());
    const Side own_after(view.own ^ moved ^ converted, empty ^ moved);
    const Side other_after(view.other ^ converted, empty ^ moved);
    const int reply = GreediestMove(other_after, own_after, other_after.targets).gain;
    meanwhile(std::integral_constant<int, 5>());

    const Bitboard enclosed = ~Spread(empty);
    const auto clones = [&](const Side& side) { return std::min(15, Count(side.near & empty)); };
    return {move.gain * kGainValues + second_move,
            threat.gain * kGainValues + second_threat,
            Count(move.around & view.own) * kGainValues + move.gain,
            Count(threat.around & view.other) * kGainValues + threat.gain,
            move.gain * kGainValues + reply,
            clones(own) * 16 + clones(other),
            Count(view.own & enclosed),
            Count(view.other & enclosed),
            Count(view.own & Spread(other.targets)),
            Count(view.other & Spread(own.targets)),
            Count(own_after.stones & ~Spread(other_after.targets)),
            Count(other_after.stones & ~Spread(own_after.targets))};
  }

 private:
  // A spare rank and file take whatever steps off the board, so steps need no masks, and can be
  // rotations, which x86 does without a copy.
  static constexpr bool kHasMargin = !BoardShape::kHexagonal && BoardShape::kSize < 8;

  // Grow(), with anything off the board.
  static constexpr Bitboard Spread(Bitboard cells) {
    if (!kHasMargin) return Grow<BoardShape>(cells);
    cells |= std::rotl(cells, 1) | std::rotr(cells, 1);
    return cells | std::rotl(cells, 8) | std::rotr(cells, 8);
  }

  // By the first cell of a set, so with nothing for the empty set.
  template <auto Steps>
  static constexpr std::array<Bitboard, kCells + 1> kStepsFromFirst = [] {
    std::array<Bitboard, kCells + 1> table{};
    std::ranges::copy(StepTable<BoardShape>(Steps), table.begin());
    return table;
  }();

  struct Side {
    Bitboard stones;
    Bitboard near;
    Bitboard reach;
    Bitboard targets;
    NeighbourCounts counts;

    constexpr Side(Bitboard cells, Bitboard empty)
        : stones(cells),
          near(Spread(cells)),
          reach(Geometry::kJumpsWholeRing ? Spread(near & kAllCells<BoardShape>)
                                          : Reach<Geometry>(cells)),
          targets(reach & empty),
          counts(CountNeighbours<BoardShape>(cells)) {}
  };

  // Narrows `cells` to those in `wanted`, if there are any.
  static constexpr void NarrowTo(Bitboard& cells, Bitboard wanted) {
    const Bitboard both = cells & wanted;
    cells = both != 0 ? both : cells;
    // Otherwise the compiler joins these steps with branches, which no processor can predict.
    if (!std::is_constant_evaluated()) asm("" : "+r"(cells));
  }

  // The greatest gain among some targets, the lowest cell that has it, and that cell's neighbours.
  // Zeros if there is none.
  struct GreediestMove {
    int gain = 0;
    Bitboard target;
    Bitboard around = 0;

    constexpr GreediestMove(const Side& mover, const Side& victim, Bitboard targets)
        : target(targets) {
      Unroll<4>([&](auto i) { NarrowTo(target, victim.counts.digits[3 - i]); });
      const bool clone = (target & mover.near) != 0;
      NarrowTo(target, mover.near);
      around = kStepsFromFirst<BoardShape::kNeighbours>[First(target)];
      gain = 2 * Count(around & victim.stones) + clone;
      target &= -target;
    }
  };

  // The stone that a jump to `target` would miss least: out of reach, and with fewest neighbours.
  static constexpr Bitboard JumpSource(const Side& mover, const Side& victim, Bitboard target) {
    Bitboard sources = kStepsFromFirst<Geometry::kJumps>[First(target)] & mover.stones;
    NarrowTo(sources, ~victim.reach);
    Unroll<4>([&](auto i) { NarrowTo(sources, ~mover.counts.digits[3 - i]); });
    return sources & -sources;
  }
};

}  // namespace sumito
