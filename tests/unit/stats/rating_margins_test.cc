#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "coordinator/stats/elo.h"
#include "coordinator/stats/ratings.h"

namespace sumito {
namespace {

// Each version scores 30 of 40 against the next.
ResultTable ChainOfVersions(int versions) {
  ResultTable table;
  for (int version = 0; version + 1 < versions; ++version) {
    const uint32_t earlier = table.Player(std::to_string(version));
    const uint32_t later = table.Player(std::to_string(version + 1));
    for (int game = 0; game < 40; ++game) table.AddGame(earlier, later, game < 30 ? 1 : 0);
  }
  return table;
}

// The short chain is solved as a dense matrix, and the long one as a sparse one.
TEST(RatingMargins, AlongAChainAddUpLinkByLink) {
  const double link = kZ95 * kEloPerLogit / std::sqrt(40 * 0.75 * 0.25);
  for (const int versions : {5, 200}) {
    const Ratings ratings = *FitRatings(ChainOfVersions(versions), {.keep_covariance = true});
    for (int version = 1; version < versions; ++version) {
      EXPECT_NEAR(ratings.players[version].elo, ((versions - 1) / 2.0 - version) * EloOfScore(0.75),
                  1e-4);
      EXPECT_NEAR(ratings.Lead95(version - 1, version), link, 1e-3);
      EXPECT_NEAR(ratings.Lead95(0, version), link * std::sqrt(version), 1e-3);
    }
    // The first is as far from the mean as its links, each weighted by the share beyond it.
    double variance = 0;
    for (int beyond = 1; beyond < versions; ++beyond)
      variance += std::pow(link * beyond / versions, 2);
    EXPECT_NEAR(ratings.players[0].elo95, std::sqrt(variance), 1e-3);
  }
}

TEST(RatingMargins, TwoPlayersGamesCanBeRatedAlone) {
  const ResultTable chain = ChainOfVersions(5);
  const Ratings alone = *FitRatings(chain.Between("3", "2"), {});
  ASSERT_EQ(alone.players.size(), 2);
  EXPECT_EQ(alone.players[0].name, "2");
  EXPECT_EQ(alone.players[0].points, 30);
  EXPECT_TRUE(chain.Between("0", "2").meetings().empty());
}

}  // namespace
}  // namespace sumito
