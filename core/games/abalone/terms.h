// What the evaluations know about Abalone, for any number of seats.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/games/abalone/moves.h"
#include "core/games/game.h"

namespace sumito {

class AbaloneTerms {
 public:
  using Board = HexBoard;

  static constexpr bool kEjects = true;
  static constexpr bool kCanRepeat = true;
  static constexpr int kWindows = 64;

  static bool Ejects(Move move) { return abalone::kEffects[move].Ejects(); }
  // The search may soon play `move`.
  static void Prefetch(Move move) { __builtin_prefetch(&abalone::kEffects[move]); }
  static bool Pushes(Move move) { return abalone::KindOf(move) >= abalone::kTwoPushOne; }

  static int MaterialScore(const View& view) {
    return 400 * (view.own_ejected - view.other_ejected);
  }

  static int Phase(const View& view) {
    return std::min(kLastPhase, (view.own_ejected + view.other_ejected) * kLastPhase / 10);
  }

  // The flowers see formations, and the 27 lines see pushes.
  static PatternShapes Shapes() {
    PatternShapes shapes = HexagonFlowers();
    for (int i = 0; i < HexBoard::kSize; ++i) {
      shapes.windows.push_back(CellsWhere<HexBoard>([&](Point p) { return p.row == i; }));
      shapes.windows.push_back(CellsWhere<HexBoard>([&](Point p) { return p.column == i; }));
      shapes.windows.push_back(
          CellsWhere<HexBoard>([&](Point p) { return p.row - p.column == i - 4; }));
    }
    return shapes;
  }

  static std::vector<std::string> TermNames() {
    std::vector<std::string> names = {"tempo"};
    for (const std::string side : {"own_", "other_"}) {
      for (const std::string_view name : kNames) names.push_back(side + std::string(name));
    }
    return names;
  }

  static void Terms(const View& view, int32_t* terms) {
    const Threats own = FindPushes(view.own, view.other);
    const Threats other = FindPushes(view.other, view.own);
    *terms++ = kTermUnit;
    for (const int count : CountTerms(view.own, view.other, view.own_ejected, own, other)) {
      *terms++ = count * kTermUnit;
    }
    for (const int count : CountTerms(view.other, view.own, view.other_ejected, other, own)) {
      *terms++ = count * kTermUnit;
    }
  }

 private:
  struct Threats {
    int count = 0;
    Bitboard moved = 0;    // The foremost marble that each would move.
    Bitboard ejected = 0;  // Those of them that would leave the board.
  };

  static constexpr auto kNames = std::to_array<std::string_view>({
      "ejections",
      "ejections_past_three",
      "centre_distance",
      "centre_marbles",
      "rim_marbles",
      "cohesion",
      "lines_of_three",
      "massed_marbles",
      "lone_marbles",
      "broken_formations",
      "single_steps",
      "pushes_available",
      "marbles_in_danger",
      "marbles_pushable_to_rim",
      "rim_marbles_in_contact",
  });

  static Threats FindPushes(Bitboard own, Bitboard other) {
    using abalone::Behind;
    Threats pushes;
    const Bitboard empty = kAllCells<HexBoard> & ~(own | other);
    Unroll<abalone::kDirections>([&](auto d) __attribute__((always_inline)) {
      constexpr int kBack = d + 3;
      constexpr Bitboard kEdge = ~kCanStep<HexBoard, abalone::StepOf(d)>;
      const Bitboard two = own & Behind<kBack>(own);
      const Bitboard three = own & Behind<kBack>(two);
      const Bitboard forced = other & Behind<kBack>(two | (other & Behind<kBack>(three)));
      const Bitboard moved = forced & (Behind<d>(empty) | kEdge);
      pushes.count += Count(moved);
      pushes.moved |= moved;
      pushes.ejected |= moved & kEdge;
    });
    return pushes;
  }

  static std::array<int, kNames.size()> CountTerms(Bitboard own, Bitboard other, int ejected,
                                                   const Threats& ours, const Threats& theirs) {
    using abalone::Behind;
    constexpr auto& kRing = kRings<HexBoard>;
    const Bitboard empty = kAllCells<HexBoard> & ~(own | other);
    int pairs = 0;
    int triples = 0;
    int split = 0;
    int steps = 0;
    Unroll<3>([&](auto d) __attribute__((always_inline)) {
      const Bitboard between = Behind<d>(own) & Behind<d + 3>(own);
      pairs += Count(own & Behind<d>(own));
      triples += Count(own & between);
      split += Count(other & between);
      steps += Count(empty & Behind<d>(own)) + Count(empty & Behind<d + 3>(own));
    });
    const NeighbourCounts friends = CountNeighbours<HexBoard>(own);
    return {ejected,
            std::max(0, ejected - 3),
            abalone::CentreDistance(own),
            Count(own & (kRing[3] | kRing[4])),
            Count(own & kRing[0]),
            pairs,
            triples,
            Count(own & friends.AtLeast(4)),
            Count(own & ~friends.AtLeast(1)),
            split,
            steps,
            ours.count,
            Count(theirs.ejected),
            Count(theirs.moved & kRing[1]),
            Count(own & kRing[0] & Grow<HexBoard>(other))};
  }
};

}  // namespace sumito
