// The readable terms of a cloning game's `features` model.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/games/cloning/geometry.h"
#include "core/games/game.h"

namespace sumito {

template <typename Geometry>
class CloningTerms {
 public:
  // The share of the board that is no longer empty.
  static int Phase(const View& view) {
    return Count(view.own | view.other | view.blocked) * kLastPhase / Count(kAllCells<Shape>);
  }

  // Each count appears twice: fading out with the phase, and fading in.
  static std::vector<std::string> TermNames() {
    std::vector<std::string> names;
    for (const std::string_view name : kNames) {
      names.push_back(std::string(name) + "_early");
      names.push_back(std::string(name) + "_late");
    }
    return names;
  }

  static void Terms(const View& view, int32_t* terms) {
    const Bitboard empty = kAllCells<Shape> & ~(view.own | view.other | view.blocked);
    const Bitboard open = Grow<Shape>(empty);
    const Side own = MeasureSide(view.own, empty);
    const Side other = MeasureSide(view.other, empty);
    const auto lead = [&](Bitboard cells) {
      return Count(view.own & cells) - Count(view.other & cells);
    };
    const auto prizes = [](const Side& taker, const Side& victim, int stones) {
      return Count(taker.reach & victim.around.AtLeast(stones));
    };
    const std::array<int, kNames.size()> counts = {
        1,
        lead(kAllCells<Shape>),
        lead(kCorners),
        lead(kRings<Shape>[0]),
        lead(kRings<Shape>[1]),
        lead(~open),
        Count(view.own & ~own.around.AtLeast(1)) - Count(view.other & ~other.around.AtLeast(1)),
        Count(view.own & own.around.AtLeast(3)) - Count(view.other & other.around.AtLeast(3)),
        Count(own.clones) - Count(other.clones),
        Count(own.reach & ~other.reach) - Count(other.reach & ~own.reach),
        Count(view.other & Grow<Shape>(own.reach)),
        Count(view.own & Grow<Shape>(other.reach)),
        BestCapture(own.clones, other),
        BestCapture(own.reach, other),
        BestCapture(other.reach, own),
        prizes(own, other, 2),
        prizes(other, own, 2),
        prizes(own, other, 4),
        prizes(other, own, 4),
        Count(empty) & 1,
    };
    static_assert(kTermUnit == kLastPhase);
    const int phase = Phase(view);
    for (const int count : counts) {
      *terms++ = count * (kLastPhase - phase);
      *terms++ = count * phase;
    }
  }

 private:
  using Shape = typename Geometry::Board;

  struct Side {
    NeighbourCounts around;
    Bitboard clones;  // Empty cells that it can clone to.
    Bitboard reach;   // Empty cells that it can move to.
  };

  // A name without "own" or "other" is the mover's count less the opponent's.
  static constexpr auto kNames = std::to_array<std::string_view>({
      "tempo",
      "stones",
      "corner_stones",
      "rim_stones",
      "second_ring_stones",
      "sheltered_stones",
      "lone_stones",
      "massed_stones",
      "clone_targets",
      "territory",
      "other_stones_attacked",
      "own_stones_attacked",
      "own_best_clone",
      "own_best_capture",
      "other_best_capture",
      "own_double_captures",
      "other_double_captures",
      "own_big_captures",
      "other_big_captures",
      "odd_empty_cells",
  });

  static constexpr Bitboard kCorners = ~CountNeighbours<Shape>(kAllCells<Shape>).AtLeast(4);

  static Side MeasureSide(Bitboard stones, Bitboard empty) {
    return {CountNeighbours<Shape>(stones), Grow<Shape>(stones) & empty,
            Reach<Geometry>(stones) & empty};
  }

  // The most stones of `victim` next to any of `targets`.
  static int BestCapture(Bitboard targets, const Side& victim) {
    int best = 0;
    for (int digit = 3; digit >= 0; --digit) {
      const Bitboard better = targets & victim.around.digits[digit];
      best |= (better != 0 ? 1 : 0) << digit;
      targets = better != 0 ? better : targets;
    }
    return best;
  }
};

}  // namespace sumito
