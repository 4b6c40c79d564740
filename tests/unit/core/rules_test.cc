#include "tests/unit/support.h"

namespace sumito {
namespace {

TEST(AtaxxText, ReadsTheDialects) {
  const Rules& ataxx = GameNamed("ataxx");
  for (const char* fen : {"x5o/7/7/7/7/7/o5x x", "b5w/7/7/7/7/7/w5b b 0 1", "r5b/7/7/7/7/7/b5r r 0",
                          " X5O/7/7/7/7/7/O5X  X 0 1"}) {
    EXPECT_TRUE(*ataxx.ParsePosition(fen) == ataxx.DefaultStart()) << fen;
  }
  for (const char* clone : {"g2", "g1g2", "P@g2", "G2"})
    EXPECT_EQ(ataxx.FormatMove(*ataxx.ParseMove(ataxx.DefaultStart(), clone), {}), "g2");
  const Position stuck = *ataxx.ParsePosition("7/7/7/7/ooooooo/ooooooo/xxxxxxx x");
  for (const char* pass : {"0000", "pass", "null", "a1a1"})
    EXPECT_EQ(*ataxx.ParseMove(stuck, pass), kPass);
}

TEST(AtaxxText, SaysWhatIsWrong) {
  const Rules& ataxx = GameNamed("ataxx");
  EXPECT_THAT(ataxx.ParsePosition("b6/7/7/7/7/7/6b b"), FailsSaying("first player beside 'w'"));
  EXPECT_THAT(ataxx.ParsePosition("x5o/7/8/7/7/7/o5x x"),
              FailsSaying("row 3 from the top has 8 cells"));
  EXPECT_THAT(ataxx.ParsePosition("x5o/7/7/7/7/7/o5x x -1"), FailsSaying("the clock is '-1'"));
  EXPECT_THAT(ataxx.ParseMove(ataxx.DefaultStart(), "d4"), FailsSaying("out of reach"));
  EXPECT_THAT(ataxx.ParseMove(ataxx.DefaultStart(), "0000"), FailsSaying("may not pass"));
  EXPECT_THAT(ataxx.FindLayout("nope"), FailsSaying("arcade-19"));
}

TEST(AbaloneText, SpellsEachNotation) {
  const Rules& abalone = GameNamed("abalone");
  const auto spellings = [&](const Position& position, const char* text) {
    const Move move = *abalone.ParseMove(position, text);
    return abalone.FormatMove(move, Notation::kNacre) + " " +
           abalone.FormatMove(move, Notation::kPlayStrategy);
  };
  EXPECT_EQ(spellings(abalone.DefaultStart(), "a1b2"), "a1d4 a1d4");
  for (const char* text : {"c3c5d4", "c5c3d6", "C3-C5-D4-D6"})
    EXPECT_EQ(spellings(abalone.DefaultStart(), text), "c3d6 c3d6");
  const Position pushes = *abalone.ParsePosition("5/6/7/SSSs4/4SSSss/8/7/6/5 0 0 b");
  EXPECT_EQ(spellings(pushes, "f2f3"), "f2f5 f2f6");
  EXPECT_EQ(spellings(pushes, "e5e6"), "e5e8* e5e9*");
  EXPECT_THAT(abalone.ParseMove(pushes, "f2f3*"), FailsSaying("ejects nothing"));
}

TEST(AbaloneHouseRules, EndAGameByRepetitionAndAtThePlyLimit) {
  const Rules& abalone = GameNamed("abalone");
  GameState state(abalone, abalone.DefaultStart());
  for (const char* move : {"c3d3", "g7f7", "d3c3", "f7g7", "c3d3", "g7f7", "d3c3", "f7g7"}) {
    ASSERT_FALSE(state.over());
    state.Play(*abalone.ParseMove(state.position(), move));
  }
  EXPECT_EQ(state.ending(), Ending::kRepetition);
  GameState limited(abalone, *abalone.ParsePosition("sssss/6/7/8/9/8/7/6/SSSSS 1 2 b"),
                    /*max_plies=*/1);
  limited.Play(abalone.GreedyMove(limited.position()));
  EXPECT_EQ(limited.ending(), Ending::kPlyLimit);
  EXPECT_EQ(limited.winners(), 2);
}

}  // namespace
}  // namespace sumito
