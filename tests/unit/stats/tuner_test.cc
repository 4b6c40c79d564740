#include "coordinator/stats/tuning/tuner.h"

#include <gtest/gtest.h>

#include <deque>

#include "tests/simulated/landscape.h"

namespace sumito {
namespace {

Tuner TuneOn(const Landscape& land, uint64_t units, uint64_t seed) {
  Random random(seed);
  Tuner tuner(land.axes(), 2, seed, 64);
  land.Run(tuner, units, random);
  tuner.Refit();
  return tuner;
}

TEST(Tuner, RecoversMostOfSixtyEloOnEveryShape) {
  for (const char* shape :
       {"bowl", "idle", "coupled", "edge", "skewed", "cliff", "crash", "narrow"}) {
    double loss = 0;
    for (int seed = 0; seed < 3; ++seed) {
      const Landscape land(shape, 4, seed);
      ASSERT_NEAR(land.Loss(Tuner(land.axes(), 2, seed, 1).Best()), 60, 0.1) << shape;
      loss += land.Loss(TuneOn(land, 2000, seed).Best()) / 3;
    }
    EXPECT_LT(loss, 8) << shape;
  }
}

TEST(Tuner, GoesToTheEndOfARangeWhereThatIsBest) {
  int reached = 0;
  for (int seed = 0; seed < 8; ++seed) {
    const std::vector<double> best = TuneOn(Landscape("edge", 6, seed), 2000, seed).Best();
    reached += static_cast<int>(best[0] == 1) + static_cast<int>(best[3] == 1);
    for (const int inner : {1, 2, 4, 5}) EXPECT_LT(best[inner], 1);
  }
  EXPECT_GE(reached, 13);
}

TEST(Brink, IsFoundBetweenTheValuesOnEitherSideOfAFall) {
  const Region region = {0.5, 0.25, 0.25};
  for (const int side : {-1, 1}) {
    const auto elo = [&](double value) {
      const double offset = side * (value - 0.5);
      return -400 * offset * offset - (offset > 0.1 ? 250 : 0);
    };
    std::vector<Contrast> contrasts;
    for (int i = 0; i <= 16; ++i) contrasts.push_back({i / 16.0, 0.5, elo(i / 16.0), 0.01});
    const Brink brink = FindBrink(region, contrasts, 25, side);
    EXPECT_EQ(brink.safe, 0.5 + side / 16.0);
    EXPECT_EQ(brink.fallen, 0.5 + side / 8.0);
    EXPECT_NEAR(brink.log_discount, std::log(1 / 16.0), 0.01);
    EXPECT_EQ(brink.Past(0.5), 0);
    EXPECT_EQ(brink.Past(0.5 + side * 0.3), 1);
  }
  EXPECT_EQ(FindBrink(region, {}, 25, 1).Past(1), 0);
}

TEST(Tuner, TakesOneOptionOrAHundred) {
  const Landscape one("bowl", 1, 1);
  EXPECT_LT(one.Loss(TuneOn(one, 500, 1).Best()), 3);
  const Landscape hundred("bowl", 100, 1);
  EXPECT_LT(hundred.Loss(TuneOn(hundred, 3000, 1).Best()), 30);
}

TEST(Tuner, SaysWhichOptionsMatterAndWhereTheirBestValuesLie) {
  int covered = 0;
  int found = 0;
  int invented = 0;
  for (int seed = 0; seed < 10; ++seed) {
    const Landscape land("idle", 4, seed);
    const Tuner tuner = TuneOn(land, 2000, seed);
    for (size_t i = 0; i < 4; ++i) {
      const OptionEffect effect = tuner.Describe(i);
      (land.IsIdle(i) ? invented : found) += effect.effective ? 1 : 0;
      const double truth = land.BestValue(i, tuner.Best());
      if (land.IsIdle(i) || !effect.effective) continue;
      covered += effect.low <= truth && truth <= effect.high && effect.high - effect.low < 0.5;
    }
  }
  EXPECT_GE(found, 17);
  EXPECT_GE(covered, found - 3);
  EXPECT_LE(invented, 2);
}

TEST(Tuner, TunesWholeNumbersSwitchesAndChoicesAndAvoidsACrash) {
  const std::vector<Axis> axes = {{Axis::Kind::kInteger, 0, 6, 0},
                                  {Axis::Kind::kChoice, 0, 1, 0},
                                  {Axis::Kind::kChoice, 0, 4, 1},
                                  {Axis::Kind::kInteger, 1, 400, 400}};
  const auto strength = [](const std::vector<double>& v) {
    if (v[2] == 4) return -2000.0;
    return -25 * (v[0] - 2) * (v[0] - 2) + 50 * v[1] + (v[2] == 3 ? 60 : 0) -
           40 * std::abs(std::log2(v[3] / 10));
  };
  Random random(1);
  Tuner tuner(axes, 2, 1, 16);
  int crashes = 0;
  for (int unit = 0; unit < 3000; ++unit) {
    const auto [first, second] = tuner.Plan(unit);
    for (size_t i = 0; i < axes.size(); ++i) ASSERT_EQ(first[i], axes[i].Nearest(first[i]));
    crashes += first[2] == 4 || second[2] == 4 ? 1 : 0;
    tuner.Fold(PlayPair(strength(first) - strength(second), random),
               {first[2] == 4, second[2] == 4});
  }
  const std::vector<double> best = tuner.Best();
  EXPECT_EQ(std::vector(best.begin(), best.begin() + 3), std::vector<double>({2, 1, 3}));
  EXPECT_NEAR(best[3], 15, 12);
  EXPECT_EQ(tuner.Describe(2).crashes, std::vector<double>{4});
  EXPECT_LT(crashes, 40);
}

TEST(Tuner, FirstLooksBetweenTheStartAndZeroUnlessTheRangeCrossesIt) {
  const std::vector<Axis> axes = {{Axis::Kind::kInteger, 1, 400, 12},
                                  {Axis::Kind::kInteger, -200, 200, 12}};
  const Tuner tuner(axes, 2, 1, 32);
  std::vector<double> least = {12, 12};
  for (int unit = 0; unit < 32; ++unit) {
    for (const std::vector<double>& player : tuner.Plan(unit))
      least = {std::min(least[0], player[0]), std::min(least[1], player[1])};
  }
  EXPECT_EQ(least, std::vector<double>({3, -8}));
}

// Here one option leaves a start that loses 25 Elo, and then by chance seems to do nothing.
TEST(Tuner, DoesNotGoBackToAStartThatItHasLeftBehind) {
  const Landscape land("idle", 24, 9);
  EXPECT_LT(land.Loss(TuneOn(land, 7200, 9).Best()), 3);
}

TEST(Tuner, KeepsTheStartOfAChoiceThatDoesNothing) {
  const std::vector<Axis> axes = {{Axis::Kind::kChoice, 0, 7, 0}};
  int kept = 0;
  for (int seed = 0; seed < 10; ++seed) {
    Random random(seed);
    Tuner tuner(axes, 2, seed, 16);
    for (int unit = 0; unit < 8000; ++unit) tuner.Fold(PlayPair(0, random));
    kept += tuner.Best()[0] == 0 ? 1 : 0;
  }
  EXPECT_GE(kept, 7);
}

TEST(Tuner, LeavesAStartThatCrashes) {
  const Landscape land("crash", 3, 1);
  std::vector<Axis> axes = land.axes();
  axes[0].start = land.BestValue(0, {}) + 0.1;
  Random random(1);
  Tuner tuner(axes, 2, 1, 16);
  land.Run(tuner, 1500, random);
  EXPECT_LT(land.Loss(tuner.Best()), 15);
}

TEST(Tuner, StopsPlayingPastABrinkOnceItIsFound) {
  for (const char* shape : {"cliff", "crash"}) {
    int fallen = 0;
    for (int seed = 0; seed < 6; ++seed) {
      const Landscape land(shape, 2, seed);
      Random random(seed);
      Tuner tuner = TuneOn(land, 4000, seed);
      for (int unit = 0; unit < 2000; ++unit) {
        for (const std::vector<double>& player : tuner.Plan(tuner.folded()))
          fallen += land.Loss(player) >= 300 ? 1 : 0;
        land.Run(tuner, 1, random);
      }
    }
    EXPECT_LT(fallen, 600) << shape;
  }
}

TEST(Tuner, PlansAUnitTheSameAtAnyTimeWithinTheLag) {
  constexpr uint64_t kLag = 50;
  const Landscape land("bowl", 10, 1);
  Random random(1);
  Tuner tuner(land.axes(), 2, 1, kLag);
  std::deque<Tuner::Players> planned;
  for (uint64_t unit = 0; unit < 400; ++unit) {
    while (planned.size() < kLag) planned.push_back(tuner.Plan(unit + planned.size()));
    ASSERT_EQ(tuner.Plan(unit), planned.front()) << unit;
    tuner.Fold(land.Play(planned.front(), random));
    planned.pop_front();
  }
}

}  // namespace
}  // namespace sumito
