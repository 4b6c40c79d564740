#include <gtest/gtest.h>

#include <set>

#include "coordinator/stats/choosing/duration.h"
#include "coordinator/stats/choosing/intervals.h"
#include "tests/simulated/field.h"

namespace sumito {
namespace {

void AddSimulatedPair(UnitScores& scores, double elo, Random& random) {
  scores.Add(static_cast<uint32_t>(120 * PlayPair(elo, random)));
}

TEST(Intervals, OneSplitPairSaysAlmostNothing) {
  const UnitScores scores(Pentanomial{0, 0, 1, 0, 0});
  EXPECT_FALSE(IsMarginSound(scores));
  // A split has a likelihood of exp(-z²/2) if all the other pairs are won.
  const double most = EloOfScore(1 - std::exp(-kZ95 * kZ95 / 2) / 2);
  EXPECT_NEAR(*LikelihoodRange(scores).high, most, 10);
  EXPECT_NEAR(*LikelihoodRange(scores).low, -most, 10);
}

TEST(Intervals, ASweepIsBoundedOnOneSide) {
  const UnitScores scores(Pentanomial{0, 0, 0, 0, 300});
  EXPECT_TRUE(IsEloClamped(scores));
  EXPECT_NEAR(*LikelihoodRange(scores).low, EloOfScore(std::exp(-kZ95 * kZ95 / 600)), 3);
  EXPECT_FALSE(LikelihoodRange(scores).high);
  EXPECT_FALSE(AnytimeRange(scores).high);
  EXPECT_TRUE(IsEloClamped(UnitScores(Pentanomial{5000, 0, 1, 0, 0})));
  EXPECT_FALSE(LikelihoodRange(UnitScores()).low);
}

TEST(Intervals, ManyPairsGiveTheUsualMargin) {
  const UnitScores scores(Pentanomial{2600, 0, 5000, 0, 2400});
  EXPECT_TRUE(IsMarginSound(scores));
  EXPECT_FALSE(IsEloClamped(scores));
  EXPECT_NEAR(*LikelihoodRange(scores).high, -6.9496 + 4.8154, 0.02);
}

TEST(Intervals, TheMarginOfNormalizedEloIsItsSpreadAtAnyLead) {
  constexpr int kRuns = 300;
  for (const double elo : {0, 300, -650}) {
    Random random(1);
    std::vector<ScoreCell> nelos;
    double margin = 0;
    for (int run = 0; run < kRuns; ++run) {
      UnitScores scores;
      while (scores.units() < 1500) AddSimulatedPair(scores, elo, random);
      nelos.push_back({EstimateElo(scores).nelo, 1});
      margin += NormalizedEloMargin(scores.ToPentanomial(), nelos.back().score, 2) / kRuns;
    }
    EXPECT_NEAR(margin / (kZ95 * std::sqrt(MomentsOf(nelos).variance)), 1, 0.12) << elo;
  }
}

TEST(Intervals, TheAnytimeRangeHoldsUnderPeekingWhereTheUsualOneFails) {
  constexpr int kRuns = 100;
  int anytime_misses = 0;
  int usual_misses = 0;
  for (int run = 0; run < kRuns; ++run) {
    Random random(run);
    UnitScores scores;
    bool anytime = false;
    bool usual = false;
    for (uint64_t look = 10; look < 3000; look += look / 4) {
      while (scores.units() < look) AddSimulatedPair(scores, 0, random);
      const EloRange range = AnytimeRange(scores);
      anytime = anytime || range.low.value_or(-1) > 0 || range.high.value_or(1) < 0;
      usual = usual || std::abs(EstimateElo(scores).elo) > EstimateElo(scores).elo95;
    }
    anytime_misses += anytime ? 1 : 0;
    usual_misses += usual ? 1 : 0;
    const EloRange range = AnytimeRange(scores);
    ASSERT_LT(*range.high - *range.low, 4 * EstimateElo(scores).elo95);
  }
  EXPECT_LE(anytime_misses, 5);
  EXPECT_GE(usual_misses, 20);
}

TEST(Duration, ForetellsTheLengthOfTests) {
  const Sprt sprt = {.elo0 = 0, .elo1 = 30};
  double foretold = 0;
  double played = 0;
  for (int run = 0; run < 60; ++run) {
    Random random(run);
    UnitScores scores;
    const double elo = run - 15;
    while (scores.units() < 100) AddSimulatedPair(scores, elo, random);
    foretold += ExpectedUnitsLeft(sprt, scores, sprt.Llr(scores));
    for (; sprt.Judge(sprt.Llr(scores)) == Sprt::Verdict::kUndecided; played += 4) {
      for (int i = 0; i < 4; ++i) AddSimulatedPair(scores, elo, random);
    }
  }
  EXPECT_NEAR(foretold / played, 1, 0.25);
  // 1.96 standard errors of level pairs without draws are 481.5 Elo over the root of their number.
  EXPECT_NEAR(ExpectedUnitsLeft(10, UnitScores()), 2318, 5);
}

TEST(Race, PairsEverybodyOnceInARoundAndWithEverybodyInTurn) {
  for (const uint32_t players : {2, 5, 8}) {
    const Race race({.players = players, .lag = 1000});
    std::set<std::pair<uint32_t, uint32_t>> meetings;
    std::set<std::pair<uint64_t, uint32_t>> seats;
    for (uint64_t unit = 0; unit < players * (players - 1); ++unit) {
      const auto [first, second, round] = race.Plan(unit);
      EXPECT_TRUE(meetings.emplace(first, second).second);
      EXPECT_TRUE(seats.emplace(round, first).second && seats.emplace(round, second).second);
    }
  }
}

TEST(Race, KeepsItsErrorRateWhereItIsHardest) {
  int errors = 0;
  for (int seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const std::vector<double> elo = MakeField("close", 4, 40, random);
    errors += elo[RunRace({.players = 4, .margin = 40, .lag = 8}, elo, random).leader()] == 0;
  }
  EXPECT_LE(errors, 5);
}

TEST(Race, DropsTheWeakEarlyAndEndsBetweenEquals) {
  Random random(1);
  const std::vector<double> elo = {-2000, 0, -200, 0};
  const Race race = RunRace({.players = 4, .margin = 15, .lag = 8}, elo, random);
  EXPECT_EQ(elo[race.leader()], 0);
  EXPECT_EQ(race.standings()[1].dropped_at + race.standings()[3].dropped_at, 0);
  EXPECT_LT(race.standings()[0].units, 60);
  EXPECT_LT(5 * race.standings()[2].units, race.standings()[1].units);
}

}  // namespace
}  // namespace sumito
