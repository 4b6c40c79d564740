#include "worker/uai/protocol.h"

#include "eval/records/limits.h"
#include "tests/unit/support.h"
#include "worker/players/game_clock.h"

namespace sumito {
namespace {

std::optional<int16_t> ScoreIn(std::string_view line) { return ParseInfoScore(ProtocolLine(line)); }

absl::StatusOr<std::string> Set(std::string_view declaration, const std::string& name,
                                const std::string& value, bool forced = false) {
  v1::Setting setting;
  setting.set_name(name);
  setting.set_value(value);
  setting.set_forced(forced);
  return FormatSetOption(std::vector{*ParseOptionLine(ProtocolLine(declaration))}, setting);
}

TEST(UaiProtocol, ReadsScoresInEveryForm) {
  EXPECT_EQ(ScoreIn("info depth 3 score cp -25 nodes 9"), -25);
  EXPECT_EQ(ScoreIn("info score 40 pv g2"), 40);
  EXPECT_EQ(ScoreIn("info score mate 2"), kWinScore - 3);
  EXPECT_EQ(ScoreIn("info score mate -1"), 2 - kWinScore);
  EXPECT_EQ(ScoreIn("info score cp 99999999999"), kMaxEvaluation);
  EXPECT_EQ(ScoreIn("info\tdepth 2   score\tcp \t17"), 17);
  EXPECT_EQ(ScoreIn("info multipv 1 score cp 17 string multipv 2 lowerbound"), 17);
}

TEST(UaiProtocol, TakesNoScoreFromBoundsOtherLinesOrFreeText) {
  for (const char* line : {"info string my score 5", "info\tstring\tscore 5", "info score cp",
                           "info score cp 5 lowerbound", "info score mate 3 upperbound nodes 1",
                           "info multipv 2 score cp 5", "info score 5 multipv 12", "infos score 5"})
    EXPECT_EQ(ScoreIn(line), std::nullopt) << line;
}

TEST(UaiProtocol, SetsOptionsAsTheEngineSpellsThem) {
  const char* hash = "option name Big Hash type spin default 32 min 1 max 64";
  EXPECT_EQ(*Set(hash, "big hash", "16"), "setoption name Big Hash value 16\n");
  EXPECT_THAT(Set(hash, "big hash", "65"), FailsSaying("from 1 to 64"));
  EXPECT_THAT(Set(hash, "Threads", "1"), FailsSaying("does not declare"));
  EXPECT_EQ(*Set(hash, "Threads", "1", /*forced=*/true), "setoption name Threads value 1\n");
  const char* mood =
      "option\tname Mood type combo default Very Calm var Very Calm var All  In var max";
  EXPECT_EQ(*Set(mood, "mood", "all in"), "setoption name Mood value All In\n");
  EXPECT_THAT(Set(mood, "mood", "All"), FailsSaying("one of 'Very Calm, All In, max'"));
}

TEST(UaiProtocol, TakesOnlyTheListedSpellingsOfAPass) {
  const Rules& rules = GameNamed("ataxx");
  const GameState stuck(rules, *rules.ParsePosition("4oox/4ooo/4ooo/7/7/7/7 x"));
  const auto read = [&](const std::string& move, Dialect dialect = Dialect::kUai) {
    return ParseBestMove(ProtocolLine("bestmove\t" + move + " ponder e5d5"), stuck, dialect)
        .value_or(kNoMove);
  };
  for (const char* pass : {"0000", "pass", "null", "a1a1"}) EXPECT_EQ(read(pass), kPass) << pass;
  for (const char* other : {"g7g7", "b2b2", "none", "00"}) EXPECT_EQ(read(other), kNoMove) << other;
  EXPECT_EQ(read("g7g7", Dialect::kUci), kPass);
}

TEST(Clocks, AreReadInEveryForm) {
  for (const auto& [text, meaning] :
       std::vector<std::pair<std::string, std::string>>{{"8", "8+0"},
                                                        {"0+3", "0+3"},
                                                        {"30/4+0.02", "30/4+0.02"},
                                                        {"1:05+0.5", "65+0.5"},
                                                        {"20/2:00", "20/120+0"}}) {
    const v1::Limit limit = *ParseLimit("tc", text);
    EXPECT_EQ(DescribeLimit(limit), "tc=" + meaning);
    EXPECT_TRUE(IsTimed(limit) && CheckLimit(limit).ok()) << text;
  }
  for (const char* bad :
       {"", "0", "0+0", "0/5", "x/5", "1/2/3", "1:2:3", "-1+2", "1+2+3", "9999:00"})
    EXPECT_THAT(ParseLimit("tc", bad), FailsSaying("[MOVES/]TIME")) << bad;
  EXPECT_THAT(ParseLimit("tc", "inf"), FailsSaying("needs nodes or depth"));
  EXPECT_EQ(ToSearchLimits(*ParseLimit("tc", "0+3")).clock_ms, 3000);
}

TEST(Clocks, GiveTheTimeAgainAfterEachPeriod) {
  GameClock clock(ToSearchLimits(*ParseLimit("tc", "2/1+0.01")), 2);
  std::vector<std::pair<int64_t, uint32_t>> seen;
  for (int move = 0; move < 4; ++move) {
    clock.ChargeMove(300);
    seen.emplace_back(clock.limits().clock_ms, clock.moves_to_go());
  }
  EXPECT_THAT(seen, testing::ElementsAre(std::pair(710, 1), std::pair(1420, 2), std::pair(1130, 1),
                                         std::pair(1840, 2)));
}

TEST(UaiProtocol, GivesTheFirstPlayerBlacksClock) {
  const Rules& rules = GameNamed("ataxx");
  const GameState state(rules, *rules.ParsePosition("x5o/7/7/7/7/7/o5x o"));
  EXPECT_EQ(
      FormatRequest(
          {state, {.clock_ms = 100, .increment_ms = 1}, {.clock_ms = 200, .increment_ms = 2}}),
      "position fen x5o/7/7/7/7/7/o5x o 0 1\ngo btime 200 wtime 100 binc 2 winc 1\n");
  EXPECT_EQ(FormatRequest({state, {.clock_ms = 100}, {.clock_ms = 200}, 0, /*moves_to_go=*/7},
                          Dialect::kUci),
            "position fen P5p/7/7/7/7/7/p5P b - - 0 1\ngo btime 100 wtime 200 binc 0 winc 0 "
            "movestogo 7\n");
}

}  // namespace
}  // namespace sumito
