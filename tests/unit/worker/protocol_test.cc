#include "worker/uai/protocol.h"

#include "tests/unit/support.h"

namespace sumito {
namespace {

TEST(UaiProtocol, ReadsScoresInEveryForm) {
  EXPECT_EQ(ParseInfoScore("info depth 3 score cp -25 nodes 9"), -25);
  EXPECT_EQ(ParseInfoScore("info score 40 pv g2"), 40);
  EXPECT_EQ(ParseInfoScore("info score mate 2"), kWinScore - 3);
  EXPECT_EQ(ParseInfoScore("info score mate -1"), 2 - kWinScore);
  EXPECT_EQ(ParseInfoScore("info score cp 99999999999"), kMaxEvaluation);
  EXPECT_EQ(ParseInfoScore("info string my score 5"), std::nullopt);
  EXPECT_EQ(ParseInfoScore("info score cp"), std::nullopt);
}

TEST(UaiProtocol, SetsOptionsAsTheEngineSpellsThem) {
  const std::vector<DeclaredOption> declared = {
      *ParseOptionLine("option name Big Hash type spin default 32 min 1 max 64")};
  EXPECT_EQ(*FormatSetOption(declared, "big hash", "16"), "setoption name Big Hash value 16\n");
  EXPECT_THAT(FormatSetOption(declared, "big hash", "65"), FailsSaying("from 1 to 64"));
  EXPECT_THAT(FormatSetOption(declared, "Threads", "1"), FailsSaying("does not declare"));
}

TEST(UaiProtocol, GivesTheFirstPlayerBlacksClock) {
  const Rules& rules = GameNamed("ataxx");
  const GameState state(rules, *rules.ParsePosition("x5o/7/7/7/7/7/o5x o"));
  EXPECT_EQ(
      FormatRequest(
          {state, {.clock_ms = 100, .increment_ms = 1}, {.clock_ms = 200, .increment_ms = 2}}),
      "position fen x5o/7/7/7/7/7/o5x o 0 1\ngo btime 200 wtime 100 binc 2 winc 1\n");
}

}  // namespace
}  // namespace sumito
