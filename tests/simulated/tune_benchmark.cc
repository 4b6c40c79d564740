// `tune` against SPSA on planted optima: tune_benchmark OPTIONS GAMES SEEDS [SHAPE...].
// Prints the mean Elo that each leaves, and how often tune's intervals and verdicts are right.
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>

#include "coordinator/stats/tuning/spsa_steps.h"
#include "tests/simulated/landscape.h"

namespace sumito {
namespace {

struct Trial {
  std::string_view shape;
  size_t options;
  int seeds;
};

double SpsaLoss(const Trial& trial, uint64_t games, const std::function<SpsaSteps(Axis)>& choose,
                uint64_t lag = 1) {
  const uint64_t units = games / 2;
  // The gains scale with the step sizes, so one schedule serves every option.
  std::vector<SpsaGains> schedule(units);
  for (uint64_t k = 0; k < units; ++k) schedule[k] = GainsAt({1, 1}, k + 1, units);
  double loss = 0;
  for (int seed = 0; seed < trial.seeds; ++seed) {
    const Landscape land(trial.shape, trial.options, seed);
    Random random(seed);
    std::vector<double> theta;
    std::vector<SpsaSteps> steps;
    for (const Axis& axis : land.axes()) {
      theta.push_back(axis.start);
      steps.push_back(choose(axis));
    }
    Tuner::Players players = {theta, theta};
    std::vector<double> push = theta;
    std::vector<std::vector<double>> history(lag, theta);
    for (uint64_t unit = 0; unit < units; ++unit) {
      const SpsaGains& gains = schedule[unit];
      std::vector<double>& planned = history[unit % lag];
      for (size_t i = 0; i < theta.size(); ++i) {
        push[i] = (2.0 * random.Below(2) - 1) * gains.c * steps[i].c_end;
        players[0][i] = std::clamp(planned[i] + push[i], 0.0, 1.0);
        players[1][i] = std::clamp(planned[i] - push[i], 0.0, 1.0);
      }
      const double lead = 4 * land.Play(players, random) - 2;
      for (size_t i = 0; i < theta.size(); ++i)
        theta[i] = std::clamp(theta[i] + gains.r * steps[i].r_end * push[i] * lead, 0.0, 1.0);
      planned = theta;
    }
    loss += land.Loss(theta) / trial.seeds;
  }
  return loss;
}

// The best of a grid, with hindsight.
double HandSetLoss(const Trial& trial, uint64_t games) {
  double least = 1e9;
  for (const double c : {0.025, 0.05, 0.1, 0.2, 0.3}) {
    for (const double pace : {0.025, 0.05, 0.1, 0.2, 0.4}) {
      const SpsaSteps steps = {c, pace / (c * c * static_cast<double>(games) / 2)};
      least = std::min(least, SpsaLoss(trial, games, [&](Axis) { return steps; }));
    }
  }
  return least;
}

struct Score {
  double loss = 0;
  double covered = 0;
  double false_effects = 0;
};

Score TuneScore(const Trial& trial, uint64_t games, uint64_t lag) {
  Score score;
  double intervals = 0;  // An option with no measurable effect is shown without one.
  double idle = 0;
  for (int seed = 0; seed < trial.seeds; ++seed) {
    const Landscape land(trial.shape, trial.options, seed);
    Random random(seed);
    Tuner tuner(land.axes(), 2, seed, lag);
    // The job keeps a tenth of its games to measure the gain.
    land.Run(tuner, games / 2 - games / 20, random);
    tuner.Refit();
    const std::vector<double> best = tuner.Best();
    score.loss += land.Loss(best) / trial.seeds;
    for (size_t i = 0; i < trial.options; ++i) {
      const OptionEffect effect = tuner.Describe(i);
      const double truth = land.BestValue(i, best);
      if (land.IsIdle(i)) {
        ++idle;
        score.false_effects += effect.effective ? 1 : 0;
      } else if (effect.effective) {
        ++intervals;
        score.covered += effect.low <= truth && truth <= effect.high ? 1 : 0;
      }
    }
  }
  return {score.loss, score.covered / intervals, score.false_effects / std::max(1.0, idle)};
}

void Compare(const Trial& trial, uint64_t games) {
  const Score tune = TuneScore(trial, games, 64);
  std::printf("%-8s %6.2f %14.2f %12.2f %9.2f %9.2f %8.1f%% %7.1f%%\n",
              std::string(trial.shape).c_str(), tune.loss,
              TuneScore(trial, games + games / 5, 1000).loss,
              SpsaLoss(trial, 4 * games, [](Axis) { return SpsaSteps{0.05, 0.002}; }),
              HandSetLoss(trial, games),
              SpsaLoss(trial, games, [&](Axis axis) { return ChooseSpsaSteps(axis, games / 2); }),
              100 * tune.covered, 100 * tune.false_effects);
  std::fflush(stdout);
}

// What the default lag, a sixteenth of the pairs, costs SPSA.
void CompareSpsaLags(const Trial& trial, uint64_t games) {
  for (const uint64_t lag : {uint64_t{64}, std::max<uint64_t>(64, games / 32)}) {
    std::printf(
        "SPSA on the bowl at a lag of %d: customary %.2f, own steps %.2f\n", static_cast<int>(lag),
        SpsaLoss(
            trial, games, [](Axis) { return SpsaSteps{0.05, 0.002}; }, lag),
        SpsaLoss(trial, games, [&](Axis axis) { return ChooseSpsaSteps(axis, games / 2); }, lag));
  }
}

}  // namespace
}  // namespace sumito

int main(int argc, char** argv) {
  if (argc < 4) return 2;
  std::vector<std::string_view> shapes(argv + 4, argv + argc);
  if (shapes.empty())
    shapes = {"bowl", "idle", "coupled", "edge", "skewed", "cliff", "crash", "narrow"};
  const size_t options = std::strtoull(argv[1], nullptr, 10);
  const uint64_t games = std::strtoull(argv[2], nullptr, 10);
  sumito::CompareSpsaLags({"bowl", options, std::stoi(argv[3])}, games);
  std::puts("shape      tune  lag 1000 x1.2  customary x4  hand-set  own steps  covered  false");
  for (const std::string_view shape : shapes)
    sumito::Compare({shape, options, std::stoi(argv[3])}, games);
  return 0;
}
