#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "coordinator/jobs/tournament/swiss.h"
#include "core/random/random.h"

namespace sumito {
namespace {

using Met = std::vector<std::vector<bool>>;

// The definition of a round, by trying everything in order.
bool PairByTrial(std::vector<uint32_t> left, const Met& met, SwissRound& round) {
  if (left.empty()) return true;
  if (left.size() % 2 != 0) {
    for (size_t i = left.size(); i-- > 0;) {
      std::vector<uint32_t> rest = left;
      std::erase(rest, left[i]);
      round.bye = left[i];
      if (!met[left[i]][left[i]] && PairByTrial(rest, met, round)) return true;
    }
    return false;
  }
  for (size_t i = 1; i < left.size(); ++i) {
    std::vector<uint32_t> rest(left.begin() + 1, left.end());
    std::erase(rest, left[i]);
    round.pairings.emplace_back(left[0], left[i]);
    if (!met[left[0]][left[i]] && PairByTrial(rest, met, round)) return true;
    round.pairings.pop_back();
  }
  return false;
}

TEST(SwissMatching, GivesTheFirstRoundThatTrialWouldFind) {
  Random random(1);
  int possible = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::vector<uint32_t> ranking(1 + random.Below(12));
    std::iota(ranking.begin(), ranking.end(), 0);
    random.Shuffle(std::span(ranking));
    const double density = random.Uniform();
    Met met(ranking.size(), std::vector<bool>(ranking.size()));
    for (size_t a = 0; a < met.size(); ++a) {
      for (size_t b = 0; b <= a; ++b) met[a][b] = met[b][a] = random.Uniform() < density;
    }
    SwissRound expected;
    const std::optional<SwissRound> round = PairSwissRound(ranking, met);
    ASSERT_EQ(round.has_value(), PairByTrial(ranking, met, expected)) << trial;
    if (!round) continue;
    ++possible;
    EXPECT_EQ(round->pairings, expected.pairings) << trial;
    EXPECT_EQ(round->bye, expected.bye) << trial;
  }
  EXPECT_GT(possible, 300);
  EXPECT_LT(possible, 900);
}

// By Dirac's theorem there is a round while everybody has half the field still to meet.
TEST(SwissMatching, GoesOnForHalfAsManyRoundsAsThereArePlayers) {
  for (const uint32_t players : {64, 65, 200}) {
    Random random(players);
    std::vector<uint32_t> ranking(players);
    std::iota(ranking.begin(), ranking.end(), 0);
    std::vector<int> points(players);
    Met met(players, std::vector<bool>(players));
    for (uint32_t number = 1; number <= players / 2; ++number) {
      const std::optional<SwissRound> round = PairSwissRound(ranking, met);
      ASSERT_TRUE(round) << players << " players, round " << number;
      ASSERT_EQ(round->pairings.size(), players / 2);
      if (round->bye) met[*round->bye][*round->bye] = true;
      for (const auto& [a, b] : round->pairings) {
        ASSERT_FALSE(met[a][b]);
        met[a][b] = met[b][a] = true;
        ++points[random.Below(10) == 0 ? std::max(a, b) : std::min(a, b)];
      }
      std::ranges::stable_sort(ranking, std::greater<>(), [&](uint32_t a) { return points[a]; });
    }
  }
}

}  // namespace
}  // namespace sumito
