// Jobs on made-up results, delivered through the ledger as workers would deliver them.
#include <queue>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/spec.h"
#include "coordinator/jobs/spsa/spsa_job.h"
#include "coordinator/jobs/tournament/tournament_job.h"
#include "coordinator/report/job_report.h"
#include "coordinator/stats/elo.h"
#include "tests/unit/coordinator/no_inputs.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

v1::JobSpec SpecWithEngines(int count) {
  v1::JobSpec spec;
  spec.mutable_openings()->set_random_plies(0);
  for (int i = 0; i < count; ++i) {
    v1::Engine& engine = *spec.add_engines();
    engine.set_name(fmt::format("v{}", i));
    engine.mutable_built_in()->set_kind(v1::BuiltInEngine::RANDOM);
  }
  return spec;
}

// `workers` pairs are in play at once. With `wins_are_fast`, a win takes a tenth as long as a loss.
Json Simulate(v1::JobSpec spec, const std::vector<double>& elos, Random& random, size_t workers = 1,
              bool wins_are_fast = false) {
  NoInputs inputs;
  EXPECT_TRUE(ResolveSpec(spec, inputs).ok());
  UnitLedger ledger(*StartJob(spec, inputs));
  std::multimap<double, std::pair<uint64_t, v1::UnitSummaries>> playing;
  for (double now = 0; !ledger.ended(); playing.erase(playing.begin())) {
    for (Range next = ledger.Unclaimed(1); playing.size() < workers && !next.empty();
         next = ledger.Unclaimed(1)) {
      ledger.Claim(next);
      v1::Batch task;
      ledger.logic().Plan(next, task);
      const v1::Unit& unit = task.units(0);
      v1::UnitSummaries result;
      v1::UnitSummary& pair = *result.add_units();
      double seconds = random.Uniform();
      for (int side = 0; side < 2; ++side) {
        const bool won =
            random.Uniform() < ScoreOfElo(elos[unit.engines(0)] - elos[unit.engines(1)]);
        seconds += won && wins_are_fast ? 1 : 10;
        v1::Outcome& game = *pair.add_games();
        game.set_fingerprint(random.Next());
        for (int seat = 0; seat < 2; ++seat) {
          game.add_engines(unit.engines(seat == side ? 0 : 1));
          game.add_points((seat == side) == won ? kGamePoints : 0);
        }
      }
      playing.emplace(now + seconds, std::pair(next.begin, std::move(result)));
    }
    now = playing.begin()->first;
    ledger.Accept(playing.begin()->second.first, std::move(playing.begin()->second.second));
    ledger.FoldAll();
  }
  v1::JobStatus status;
  *status.mutable_spec() = spec;
  ledger.logic().Describe(status);
  return ReportOf(status);
}

class SprtSimulation : public testing::TestWithParam<std::tuple<bool, bool>> {};

TEST_P(SprtSimulation, ErrsAsOftenAsItSays) {
  const auto [at_upper_bound, wins_are_fast] = GetParam();
  v1::JobSpec spec = SpecWithEngines(2);
  spec.mutable_match()->mutable_sprt()->set_elo1(30);
  // Without draws, a game's standard deviation is √(s(1 − s)), which gives the score at this
  // normalized Elo.
  const double t = at_upper_bound ? 30 * std::log(10) / 800 : 0;
  const double elo = EloOfScore(0.5 + t / std::sqrt(1 + t * t) / 2);
  Random random(2 * at_upper_bound + wins_are_fast);
  int errors = 0;
  for (int test = 0; test < 2000; ++test)
    errors += Simulate(spec, {elo, 0}, random, 32, wins_are_fast)["verdict"] !=
                      (at_upper_bound ? "H1" : "H0")
                  ? 1
                  : 0;
  fmt::print("{:.2f}% of 2000 tests erred\n", errors / 20.0);
  EXPECT_GE(errors, 60);
  EXPECT_LE(errors, 130);
}

INSTANTIATE_TEST_SUITE_P(AtEachBound, SprtSimulation,
                         testing::Combine(testing::Bool(), testing::Bool()));

TEST(MatchSimulation, IntervalsCoverTheTruth) {
  v1::JobSpec spec = SpecWithEngines(2);
  spec.mutable_match()->set_games(400);
  Random random(1);
  int covered = 0;
  for (int match = 0; match < 2000; ++match) {
    const Json report = Simulate(spec, {40, 0}, random);
    covered += std::abs(report["elo"].get<double>() - 40) <= report["elo95"].get<double>() ? 1 : 0;
  }
  fmt::print("{:.2f}% of 2000 intervals cover the truth\n", covered / 20.0);
  EXPECT_NEAR(covered / 2000.0, 0.95, 0.02);
}

// Returns how many of 100 runs were right, and the mean number of games.
std::pair<int, double> Bisect(double loss, double gain_per_version, bool on_a_clock = false) {
  v1::JobSpec spec = SpecWithEngines(16);
  spec.mutable_bisect();
  if (on_a_clock) spec.mutable_conditions()->mutable_limit()->set_movetime_ms(10);
  Random random(5);
  std::pair<int, double> outcome = {0, 0};
  for (int run = 0; run < 100; ++run) {
    const int culprit = 1 + run % 15;
    std::vector<double> elos(16);
    for (int i = 1; i < 16; ++i)
      elos[i] = elos[i - 1] + (i == culprit && loss > 0 ? -loss : gain_per_version);
    const Json report = Simulate(spec, elos, random, 8);
    outcome.first +=
        report["verdict"] != "inconclusive" &&
                report["culprit"] == (loss > 0 ? Json(fmt::format("v{}", culprit)) : Json())
            ? 1
            : 0;
    outcome.second += report["games"].get<double>() / 100;
  }
  fmt::print("{} of 100 right, in {:.0f} games on average\n", outcome.first, outcome.second);
  return outcome;
}

TEST(BisectSimulation, FindsAPlantedLoss) {
  const auto [right, games] = Bisect(60, 0);
  EXPECT_GE(right, 90);
  EXPECT_LT(games, 4000);
}

// On a clock it has 1,024 pairs in play at once.
TEST(BisectSimulation, StaysRightInWideBatches) {
  const auto [right, games] = Bisect(60, 0, /*on_a_clock=*/true);
  EXPECT_GE(right, 90);
  EXPECT_LT(games, 2.5 * Bisect(60, 0).second);
}

TEST(BisectSimulation, BlamesNobodyWithoutOne) { EXPECT_GE(Bisect(0, 0).first, 90); }
TEST(BisectSimulation, SeesALossAmongGains) { EXPECT_GE(Bisect(60, 10).first, 85); }

TEST(Swiss, RepeatsNoPairingAndSharesByes) {
  Random random(9);
  for (int engines = 3; engines <= 17; ++engines) {
    v1::JobSpec spec = SpecWithEngines(engines);
    spec.mutable_tournament()->set_format(v1::TournamentSpec::SWISS);
    spec.mutable_tournament()->set_games(4);
    spec.mutable_tournament()->set_rounds((engines + 1) / 2);
    const Json report = Simulate(spec, std::vector<double>(engines), random, 5);
    ASSERT_EQ(report["rounds"].size(), (engines + 1) / 2);
    std::set<std::set<std::string>> seen;
    for (const Json& round : report["rounds"]) {
      ASSERT_EQ(round["pairings"].size(), engines / 2);
      for (const Json& pairing : round["pairings"])
        ASSERT_TRUE(seen.insert(pairing.get<std::set<std::string>>()).second);
      ASSERT_TRUE(engines % 2 == 0 || seen.insert({round["bye"].get<std::string>()}).second);
    }
  }
}

TEST(Federation, ScoresMarblesAndTheTimeBonus) {
  const auto points = [](v1::Termination ending, uint32_t black, uint32_t white,
                         uint32_t black_clock) {
    v1::Outcome game;  // Black wins.
    game.set_termination(ending);
    for (const uint32_t value : {60, 0}) game.add_points(value);
    for (const uint32_t value : {black, white}) game.add_material(value);
    for (const uint32_t value : {black_clock, 0U}) game.add_clock_left(value);
    return FederationPoints(game);
  };
  using Points = std::array<int, 2>;
  EXPECT_EQ(points(v1::NORMAL, 6, 5, 0), (Points{6, 0}));
  EXPECT_EQ(points(v1::TIME_FORFEIT, 1, 3, 900), (Points{0, 3}));
  EXPECT_EQ(points(v1::TIME_FORFEIT, 2, 2, 200), (Points{0, 0}));
  EXPECT_EQ(points(v1::TIME_FORFEIT, 2, 2, 201), (Points{3, 0}));
  EXPECT_EQ(points(v1::TIME_FORFEIT, 0, 0, 950), (Points{6, 0}));
}

TEST(Spsa, StepsMatchTheReference) {
  // By fishtest b8eecff2, over 30,000 pairs, each from a value of 100.
  struct Step {
    uint64_t pairs_done;
    int flip;
    double wins_less_losses, c, r, value_after;
  };
  const std::vector<Step> steps = {{0, 1, 4, 28.3262606267, 0.00105555961189, 100.119600227},
                                   {1, -1, 4, 26.4110226196, 0.00121395816089, 99.8717524942},
                                   {99, 1, -3, 17.7905447605, 0.00262420134851, 99.8599420853},
                                   {2999, -1, -8, 12.6182753459, 0.00350532535907, 100.353849284},
                                   {14999, 1, 1, 10.7251661682, 0.00250433994257, 100.026859462},
                                   {29999, 1, 6, 10, 0.002, 100.12},
                                   {0, 1, 5000, 28.3262606267, 0.00105555961189, 200}};
  v1::SpsaParameter parameter;
  parameter.set_max(200);
  parameter.set_c_end(10);
  parameter.set_r_end(0.002);
  for (const Step& step : steps) {
    const SpsaGains gains = GainsAt(parameter, step.pairs_done + 1, 30'000);
    EXPECT_NEAR(gains.c, step.c, 1e-8);
    EXPECT_NEAR(gains.r, step.r, 1e-12);
    EXPECT_NEAR(SpsaStep(parameter, gains, 100, step.flip, step.wins_less_losses), step.value_after,
                1e-8);
  }
}

}  // namespace
}  // namespace sumito
