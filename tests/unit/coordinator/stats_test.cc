#include "coordinator/stats/pgn_results.h"
#include "coordinator/stats/sprt.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

// What fishtest b8eecff2 makes of a pentanomial.
struct FishtestFigures {
  Pentanomial counts;
  std::array<double, 4> estimate;  // Elo, its margin, LOS and normalized Elo.
  double elo0;
  double elo1;
  double logistic_llr;
  double normalized_llr;

  // Where every pair is even there is no variance, and the figures depend on how that is patched.
  void Expect(double actual, double expected) const {
    const bool all_even = counts[2] > 1 && counts[0] + counts[1] + counts[3] + counts[4] == 0;
    EXPECT_NEAR(actual, expected, all_even ? 0.01 : 1e-5 * std::max(1.0, std::abs(expected)))
        << testing::PrintToString(counts);
  }
};

constexpr auto kFishtestFigures = std::to_array<FishtestFigures>({
    {{0, 0, 0, 0, 1}, {1041.08438, 395.591934, 1, 2833.01869}, 0, 5, 0.0143158494, 0.0201531209},
    {{1, 0, 0, 0, 0},
     {-1041.08438, 395.591934, 0, -2833.01869},
     0,
     5,
     -0.0145237796,
     -0.0205685423},
    {{0, 0, 1, 0, 0}, {0, 34.0207296, 0.5, 0}, 0, 5, -0.0112819214, -0.000215201723},
    {{1, 2, 3, 2, 1}, {0, 137.857438, 0.5, 0}, 0, 5, -0.00279531994, -0.0018638038},
    {{1, 3, 8, 5, 3},
     {52.5115659, 83.7529075, 0.898567088, 69.9550491},
     0,
     10,
     0.262984862,
     0.206873278},
    {{0, 0, 100, 0, 0}, {0, 0.340467108, 0.5, 0}, 0, 5, -1.44164791, -0.0375398828},
    {{0, 0, 5000, 0, 0}, {0, 0.0068096069, 0.5, 0}, 0, 5, -72.461795, -2.06280272},
    {{0, 12, 60, 30, 6},
     {48.5651293, 24.4547182, 0.999960944, 93.380405},
     0,
     10,
     2.93015034,
     1.5699868},
    {{20, 0, 0, 0, 30},
     {70.4321609, 101.410805, 0.925541351, 50.146179},
     0,
     5,
     0.138740787,
     0.19315902},
    {{20, 0, 50, 0, 30},
     {34.8593684, 48.4694861, 0.923435184, 35.0957569},
     0,
     10,
     0.494044788,
     0.493176422},
    {{250, 0, 500, 0, 250}, {0, 15.2364933, 0.5, 0}, 0, 5, -0.207077436, -0.207084366},
    {{2600, 0, 5000, 0, 2400},
     {-6.94963704, 4.81543065, 0.00233061, -6.95149182},
     0,
     5,
     -7.82438821,
     -7.82669003},
    {{4980, 0, 10020, 0, 5000},
     {0.347435667, 3.40150808, 0.57933811, 0.347783866},
     -5,
     0,
     4.72650455,
     4.71788206},
    {{249000, 0, 500000, 0, 251000},
     {0.694872096, 0.481512614, 0.997661215, 0.69487395},
     0,
     2,
     -10.1107782,
     -10.1105242},
    {{480, 3, 1010, 5, 530},
     {8.73912801, 10.6851646, 0.945663703, 8.75146214},
     0,
     5,
     1.05021952,
     1.04944207},
    {{0, 0, 0, 0, 300}, {1199.8262, 0, 1, 49134.5933}, 0, 5, 4.28631068, 6.0431201},
    {{300, 0, 0, 0, 0}, {-1199.8262, 0, 0, -49134.5933}, 0, 5, -4.34844098, -6.1673589},
    {{144, 3, 1, 0, 0}, {-827.6245, 248.145482, 0, -2244.35197}, 0, 5, -2.1452163, -3.01690937},
    {{5, 0, 35, 0, 60}, {214.842195, 58.5948684, 1, 229.209882}, 100, 200, 7.96309189, 7.07933634},
    {{39, 8843, 26675, 9240, 44},
     {1.57676294, 1.03031404, 0.998647984, 3.47995613},
     0.5,
     2.5,
     0.555517069,
     2.94167521},
    {{10789, 19328, 33806, 19402, 10543},
     {-0.773577336, 1.2775799, 0.117658858, -0.951629004},
     -1.75,
     0.25,
     -0.111022177,
     -0.627167916},
});

TEST(Elo, MatchesTheReference) {
  for (const FishtestFigures& known : kFishtestFigures) {
    const EloEstimate estimate = EstimateElo(UnitScores(known.counts));
    size_t i = 0;
    for (const double value : {estimate.elo, estimate.elo95, estimate.los, estimate.nelo})
      known.Expect(value, known.estimate[i++]);
  }
}

TEST(Sprt, MatchesTheReference) {
  for (const FishtestFigures& known : kFishtestFigures) {
    const UnitScores scores(known.counts);
    known.Expect(Sprt{known.elo0, known.elo1, true}.Llr(scores), known.logistic_llr);
    known.Expect(Sprt{known.elo0, known.elo1, false}.Llr(scores), known.normalized_llr);
  }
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
  // White's and Black's ranks, then White's wins, draws and losses.
  const std::vector<std::array<int, 5>> results = {
      {0, 1, 18, 0, 1},  {0, 2, 36, 3, 2},  {0, 3, 29, 2, 7},  {0, 4, 31, 3, 8}, {0, 5, 28, 0, 0},
      {0, 6, 46, 2, 1},  {0, 7, 25, 2, 0},  {1, 0, 3, 3, 13},  {1, 2, 24, 6, 9}, {1, 3, 23, 1, 8},
      {1, 4, 20, 1, 3},  {1, 5, 35, 0, 4},  {1, 6, 42, 3, 1},  {1, 7, 36, 0, 0}, {2, 0, 5, 4, 32},
      {2, 1, 13, 7, 19}, {2, 3, 9, 4, 3},   {2, 4, 23, 4, 7},  {2, 5, 30, 5, 3}, {2, 6, 26, 1, 3},
      {2, 7, 42, 5, 1},  {3, 0, 6, 1, 31},  {3, 1, 6, 3, 23},  {3, 2, 6, 4, 6},  {3, 4, 20, 6, 18},
      {3, 5, 22, 4, 7},  {3, 6, 9, 3, 3},   {3, 7, 16, 2, 2},  {4, 0, 5, 1, 36}, {4, 1, 7, 1, 16},
      {4, 2, 17, 2, 15}, {4, 3, 26, 3, 15}, {4, 5, 32, 3, 18}, {4, 6, 42, 6, 9}, {4, 7, 43, 1, 5},
      {5, 0, 2, 2, 24},  {5, 1, 10, 2, 27}, {5, 2, 8, 2, 28},  {5, 3, 8, 4, 21}, {5, 4, 20, 3, 30},
      {5, 6, 21, 3, 4},  {5, 7, 17, 0, 3},  {6, 0, 1, 3, 45},  {6, 1, 4, 5, 37}, {6, 2, 2, 6, 22},
      {6, 3, 4, 0, 11},  {6, 4, 16, 6, 35}, {6, 5, 8, 4, 16},  {6, 7, 32, 4, 8}, {7, 0, 0, 1, 26},
      {7, 1, 1, 2, 33},  {7, 2, 4, 6, 38},  {7, 3, 2, 0, 18},  {7, 4, 5, 4, 40}, {7, 5, 5, 0, 15},
      {7, 6, 10, 5, 29}};
  // By rank: points, and Ordo 1.2.6's rating and margin. It simulates margins, to about 5%.
  const std::vector<std::array<double, 3>> ordo = {
      {433.5, 347.1083, 41.5365},  {356.0, 177.3058, 33.8942}, {297.5, 82.2638, 29.7884},
      {186.5, 13.0808, 32.7654},   {335.0, 7.9285, 27.1635},   {165.0, -97.1101, 29.8124},
      {142.5, -188.9634, 32.5741}, {62.0, -341.6136, 39.7999}};
  std::string pgn;
  for (const auto& [white, black, wins, draws, losses] : results) {
    for (int i = 0; i < wins + draws + losses; ++i) {
      pgn += fmt::format("[White \"p{0}\"]\n[Black \"p{1}\"]\n[Result \"{2}\"]\n\n{2}\n\n", white,
                         black, i < wins ? "1-0" : (i < wins + draws ? "1/2-1/2" : "0-1"));
    }
  }
  const TempFolder folder;
  const std::string path = folder.Write("results.pgn", pgn);
  const Ratings ratings = *FitRatings(
      ReadPgnResults({&path, 1}, FirstPlayer::kUnknown, false)->pools.begin()->second, {});
  for (size_t rank = 0; rank < ordo.size(); ++rank) {
    const Rating& rating = ratings.players.at(rank);
    const auto [points, elo, elo95] = ordo[rank];
    EXPECT_EQ(rating.name, fmt::format("p{}", rank));
    EXPECT_EQ(rating.points, points);
    EXPECT_NEAR(rating.elo, elo, 0.01);
    EXPECT_NEAR(rating.elo95 / elo95, 1, 0.1) << rank;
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
