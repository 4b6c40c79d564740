#include "core/games/game_types.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

template <typename Board>
void ExpectPlainNeighbourCounts() {
  constexpr auto kNear = StepTable<Board>(Board::kNeighbours);
  Random random(1);
  for (int i = 0; i < 500; ++i) {
    const Bitboard cells = (random.Next() | (i % 2 == 0 ? random.Next() : 0)) & kAllCells<Board>;
    const NeighbourCounts counts = CountNeighbours<Board>(cells);
    for (int cell = 0; cell < kCells; ++cell) {
      int count = 0;
      for (int digit = 0; digit < 4; ++digit)
        count += Count(counts.digits[digit] & Bit(cell)) << digit;
      ASSERT_EQ(count, Count(kNear[cell] & cells)) << cell;
    }
  }
}

TEST(NeighbourCounts, MatchCountingEachCell) {
  ExpectPlainNeighbourCounts<SquareBoard<7>>();
  ExpectPlainNeighbourCounts<SquareBoard<8>>();
  ExpectPlainNeighbourCounts<HexBoard>();
}

template <typename G>
int GreatestGain(const typename G::Node& node) {
  MoveList moves;
  G::Generate(node, moves);
  int gain = 0;
  for (const Move move : moves) {
    const typename G::Node child = G::Play(node, move);
    gain =
        std::max(gain, Count(child.other) - Count(child.own) - Count(node.own) + Count(node.other));
  }
  return gain;
}

template <typename G>
void ExpectTacticsOfTheRules() {
  for (const Position& position : RandomPositions(G::GetRules(), 5)) {
    const typename G::Node node = G::Root(position);
    const auto tactics = G::Tactics(G::Look(node));
    for (size_t i = 0; i < tactics.size(); ++i) {
      ASSERT_GE(tactics[i], 0);
      ASSERT_LT(tactics[i], G::kTacticSizes[i]);
    }
    ASSERT_EQ(tactics[0] / 18, GreatestGain<G>(node));
    ASSERT_EQ(tactics[1] / 18, GreatestGain<G>(G::Play(node, kPass)));
  }
}

TEST(Tactics, StayInRangeAndFindTheGreediestMoves) {
  ExpectTacticsOfTheRules<Ataxx>();
  ExpectTacticsOfTheRules<Ataxx8>();
  ExpectTacticsOfTheRules<Dominate>();
  ExpectTacticsOfTheRules<Hexxagon>();
}

// A jump to d4 converts two stones, and the stone on g4 then jumps to e4 and converts all three.
TEST(Tactics, SeeTheReplyToTheGreediestMove) {
  const Rules& rules = GameNamed("ataxx");
  const View view = rules.Look(*rules.ParsePosition("7/7/4o2/1x4o/4o2/7/7 x"));
  EXPECT_EQ(Ataxx::Tactics(view)[4], 4 * 18 + 6);
}

}  // namespace
}  // namespace sumito
