// How busy each kind of job keeps 1,000 simulated threads: cluster_use [KIND...]. A game takes from
// one to three seconds, as does the analysis of a position. Only the jobs' sizes are given; every
// other setting that bears on the answer is the default.
#include <algorithm>

#include "tests/simulation/scenarios.h"
#include "tests/simulation/simulated_worker.h"

namespace sumito {
namespace {

constexpr int kWorkers = 125;
constexpr uint32_t kThreadsEach = 8;

std::vector<Scenario> LongScenarios() {
  std::vector<Scenario> all;
  const auto add = [&](const std::string& name, std::vector<std::string> engines) -> v1::JobSpec& {
    return all.emplace_back(Scenario{name, QuickSpec(), std::move(engines)}).spec;
  };
  const std::vector<std::string> equals = {"random", "random", "random", "random"};
  add("match", {"greedy", "random"}).mutable_match()->set_games(320'000);
  v1::MatchSpec& sprt = *add("sprt", {"random", "random"}).mutable_match();
  sprt.mutable_sprt()->set_elo0(-0.25);
  sprt.mutable_sprt()->set_elo1(0.25);
  sprt.set_games(320'000);
  add("tournament", equals).mutable_tournament()->set_games(54'000);
  v1::JobSpec& versions = add("bisect", equals);
  versions.mutable_conditions()->mutable_limit()->set_nodes(100'000);  // As in games that long.
  v1::BisectSpec& bisect = *versions.mutable_bisect();
  bisect.set_elo(1);
  bisect.set_max_games(320'000);
  v1::JobSpec& spsa = add("spsa", {"material"});
  AddSpsaParameter(spsa);
  spsa.mutable_spsa()->set_games(320'000);
  v1::TuneSpec tune;
  tune.add_options()->set_name("lmp_base");
  tune.set_games(320'000);
  Wrap(tune, *add("tune", {"material"}).mutable_other());
  v1::RaceSpec race;
  race.set_margin(1);
  race.set_games(320'000);
  Wrap(race, *add("race", equals).mutable_other());
  add("selfplay", {"greedy"}).mutable_selfplay()->set_games(320'000);
  add("explore", {"material"}).mutable_explore()->set_positions(320'000);
  v1::JobSpec& train = add("train", {"material"});
  LearnFromShortGames(train);
  train.mutable_train()->set_budget_seconds(900);
  return all;
}

void Measure(const Scenario& scenario) {
  World world(1);
  world.game_seconds = 2;
  world.nodes_of_such_a_game = scenario.spec.conditions().limit().nodes();
  // A hundred positions, three times over, at two million a second.
  world.fit_seconds_per_game = 150e-6;
  for (int i = 0; i < kWorkers; ++i) world.AddWorker({.threads = kThreadsEach});
  const uint64_t job = *world.Submit(scenario.spec, scenario.engines);
  world.RunJobs(100'000);
  const v1::JobStatus status = world.Status(job);
  fmt::print("{:11}{:8.0f} s{:7.1f}% busy   lag {:<6}{}{}\n", scenario.name, world.seconds(),
             100 * world.busy_seconds / world.seconds() / (kWorkers * kThreadsEach),
             status.spec().lag(), status.headline(), status.error());
  std::fflush(stdout);
}

}  // namespace
}  // namespace sumito

int main(int argc, char** argv) {
  for (const sumito::Scenario& scenario : sumito::LongScenarios()) {
    if (argc == 1 || std::find(argv + 1, argv + argc, scenario.name) != argv + argc)
      sumito::Measure(scenario);
  }
}
