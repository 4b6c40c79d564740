#include "cli/output/pace.h"

#include <gtest/gtest.h>

namespace sumito {
namespace {

TEST(PaceTest, IsSteadyWhenGamesAreLong) {
  // Four threads end a pair each, close together, every 44 seconds.
  Pace pace;
  double games = 0;
  for (int second = 0; second < 3000; ++second) {
    if (second >= 44 && second % 44 < 4) games += 2;
    pace.Add({static_cast<double>(second), games, games / 1000});
    if (second < 600) continue;
    ASSERT_NEAR(pace.CountRate().value_or(0) * 44, 8, 0.7) << second;
    ASSERT_NEAR(pace.ProgressRate().value_or(0) * 44'000, 8, 0.7) << second;
  }
}

TEST(PaceTest, FollowsAClusterThatGrows) {
  Pace pace;
  double games = 0;
  for (int tenth = 0; tenth < 1110; ++tenth) {
    games += tenth < 1000 ? 10 : 100;
    pace.Add({tenth / 10.0, games, 0});
  }
  EXPECT_NEAR(pace.CountRate().value_or(0), 1000, 1);
}

TEST(PaceTest, HasNoFigureUntilSomethingIsGained) {
  Pace pace;
  EXPECT_EQ(pace.CountRate(), std::nullopt);
  pace.Add({100, 500, 0.5});
  pace.Add({110, 500, 0.5});
  EXPECT_EQ(pace.CountRate(), std::nullopt);
  pace.Add({120, 400, 0.4});  // A faulty worker's games were taken back.
  EXPECT_EQ(pace.ProgressRate(), std::nullopt);
  pace.Add({130, 560, 0.56});
  EXPECT_EQ(pace.CountRate(), 2.0);
}

TEST(PaceTest, NamesAUnitThatSuitsTheRate) {
  EXPECT_EQ(FormatRate(1234.4), "1,234/s");
  EXPECT_EQ(FormatRate(0.72), "43/min");
  EXPECT_EQ(FormatRate(1 / 120.0), "30/h");
}

}  // namespace
}  // namespace sumito
