#include "coordinator/stats/pgn_results.h"
#include "coordinator/stats/sprt.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

UnitScores ScoresIn(const Row& row) {
  Pentanomial counts{};
  for (size_t i = 0; i < counts.size(); ++i) counts[i] = std::stoull(row[i + 1]);
  return UnitScores(counts);
}

void ExpectAsReference(double actual, const Row& row, size_t column) {
  const double expected = std::stod(row[column]);
  EXPECT_NEAR(actual, expected,
              row[0].starts_with("only_even") ? 0.01 : 1e-5 * std::max(1.0, std::abs(expected)))
      << row[0] << " " << column;
}

TEST(Elo, MatchesTheReference) {
  SUMITO_NEEDS_REFERENCE();
  for (const Row& row : ReferenceRows("elo.tsv")) {
    const EloEstimate estimate = EstimateElo(ScoresIn(row));
    size_t column = 6;
    for (const double value : {estimate.elo, estimate.elo95, estimate.los, estimate.nelo})
      ExpectAsReference(value, row, column++);
  }
}

TEST(Sprt, MatchesTheReference) {
  SUMITO_NEEDS_REFERENCE();
  for (const Row& row : ReferenceRows("sprt.tsv"))
    ExpectAsReference(
        Sprt{std::stod(row[6]), std::stod(row[7]), row[8] == "logistic"}.Llr(ScoresIn(row)), row,
        9);
}

TEST(Elo, OfManySidesIsZeroBetweenEquals) {
  UnitScores scores(3);
  for (const uint32_t points : {0, 60, 120, 60, 30, 90}) scores.Add(points);
  EXPECT_NEAR(EstimateElo(scores).elo, 0, 0.5);
  EXPECT_NEAR(EloOfScore(0.5, 3), 400 * std::log10(2), 1e-9);
}

TEST(Sprt, IsFiniteForAllBoundsThatItAccepts) {
  EXPECT_FALSE((Sprt{-1500, -500}.Check().ok()));
  EXPECT_FALSE((Sprt{200, 400}.Check().ok()));
  Random random(1);
  for (int i = 0; i < 3000; ++i) {
    Pentanomial counts{};
    for (uint64_t& count : counts) count = random.Below(2) * random.Below(1 << random.Below(20));
    const double most = i % 2 == 0 ? 1000 : 200;
    const double elo0 = most * (2 * random.Uniform() - 1);
    ASSERT_TRUE(std::isfinite(
        Sprt{elo0, std::lerp(elo0, most, random.Uniform()), i % 2 == 0}.Llr(UnitScores(counts))))
        << i;
  }
}

TEST(Ratings, MatchTheReference) {
  SUMITO_NEEDS_REFERENCE();
  const std::string path = ReferencePath("ratings.pgn");
  const Ratings ratings = *FitRatings(
      ReadPgnResults({&path, 1}, FirstPlayer::kUnknown, false)->pools.begin()->second, {});
  size_t rank = 0;
  for (const Row& row : ReferenceRows("ratings.tsv")) {
    const Rating& rating = ratings.players.at(rank++);
    EXPECT_EQ(rating.name, row[0]);
    EXPECT_EQ(rating.points, std::stod(row[2]));
    EXPECT_NEAR(rating.elo, std::stod(row[3]), 0.01);
    EXPECT_NEAR(rating.elo95 / std::stod(row[4]), 1, 0.1) << row[0];
  }
}

TEST(Ratings, BoundPerfectScoresAndSeparateGroups) {
  ResultTable table;
  const auto play = [&](const char* a, const char* b, int wins, int losses) {
    for (int i = 0; i < wins + losses; ++i)
      table.AddGame(table.Player(a), table.Player(b), i < wins ? 1 : 0);
  };
  play("a", "b", 30, 10);
  play("perfect", "a", 10, 0);
  play("b", "c", 30, 10);
  play("x", "y", 5, 5);
  const Ratings ratings = *FitRatings(table, {.anchor = "b", .anchor_elo = 1000});
  EXPECT_EQ(ratings.groups, 2);
  EXPECT_EQ(ratings.players[0].bound, Rating::Bound::kAtLeast);
  EXPECT_NEAR(ratings.players[1].elo, 1000 + EloOfScore(0.75), 1e-3);
  EXPECT_NEAR(ratings.players[0].elo - ratings.players[1].elo, EloOfScore(0.95), 1e-3);
  EXPECT_EQ(ratings.players[4].group, 1);
}

TEST(Ratings, FindTheFirstMovesWorthAndRespectPairs) {
  ResultTable loose;
  ResultTable paired;
  Random random(2);
  for (int pair = 0; pair < 20'000; ++pair) {
    // Half the openings win by themselves, which pairs cancel.
    const double first = random.Uniform() < ScoreOfElo(pair % 2 == 0 ? 800 : -300) ? 1 : 0;
    const double second = random.Uniform() < ScoreOfElo(pair % 2 == 0 ? 800 : -300) ? 1 : 0;
    for (ResultTable* table : {&loose, &paired}) {
      table->AddGame(table->Player("a"), table->Player("b"), first);
      table->AddGame(table->Player("b"), table->Player("a"), second);
    }
    paired.NoteUnit(paired.Player("a"), paired.Player("b"), first + 1 - second);
  }
  EXPECT_NEAR(FitRatings(loose, {.first_move_advantage = true})->advantage,
              EloOfScore((ScoreOfElo(800) + ScoreOfElo(-300)) / 2), 4);
  EXPECT_NEAR(FitRatings(paired, {})->players[0].elo95 / FitRatings(loose, {})->players[0].elo95,
              0.525, 0.03);
}

}  // namespace
}  // namespace sumito
