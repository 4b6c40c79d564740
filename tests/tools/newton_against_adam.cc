// Times the exact fit beside full-batch Adam, on the same rows, kernels and threads:
// newton_against_adam ROWS. The rows are the Ataxx terms of games between two `material` engines.
#include <chrono>
#include <filesystem>

#include "core/games/cloning/cloning.h"
#include "core/process/machine.h"
#include "eval/engines/searchers.h"
#include "eval/fit/fit.h"
#include "eval/fit/linear/newton.h"

namespace sumito {
namespace {

double Now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Fills both sets; the second gets every fiftieth game.
void PlayRows(const FitContext& context, uint64_t count, RowSet& all, RowSet& sample) {
  const Rules& rules = *context.rules;
  const auto searcher = MakeSearcher(MaterialWeights(rules), context.level);
  Random random(1);
  std::array<int32_t, kMaxTerms> terms{};
  std::vector<TermValue> values(Ataxx::TermNames().size());
  for (uint32_t game = 1; all.size() < count; ++game) {
    GameState state(rules, rules.DefaultStart());
    std::vector<Position> positions;
    searcher->NewGame(DefaultSearchOptions(rules), {.depth = 1});
    for (; !state.over();
         state.Play(random.Below(10) == 0 ? rules.LegalMoves(state.position())[0]
                                          : searcher->Search(state, {.depth = 1}, {}).move)) {
      positions.push_back(state.position());
    }
    for (const Position& position : positions) {
      Ataxx::Terms(rules.Look(position), terms.data());
      for (uint32_t i = 0; i < values.size(); ++i)
        values[i] = {i, static_cast<float>(terms[i]) / kTermUnit};
      const float result =
          static_cast<float>(PointsOf(state.winners(), position.seat)) / kGamePoints;
      all.Add(result, game, values).IgnoreError();
      if (game % 50 == 0) sample.Add(result, game / 50, values).IgnoreError();
    }
  }
  all.Flush().IgnoreError();
  sample.Flush().IgnoreError();
}

// Returns the least loss within `steps` and `seconds`, stopping at `goal`.
double RunAdam(const FitContext& context, const RowSet& rows, double rate, double goal, int steps,
               double seconds) {
  const size_t terms = rows.squares().size();
  std::vector<double> weights(terms);
  std::vector<double> gradient(terms);
  std::vector<double> mean(terms);
  std::vector<double> square(terms);
  const double start = Now();
  double least = 1;
  for (int step = 1; step <= steps && least > goal && Now() - start < seconds; ++step) {
    least = std::min(least, LinearLoss(context, rows, weights, gradient));
    for (size_t i = 0; i < terms; ++i) {
      mean[i] = std::lerp(mean[i], gradient[i], 0.1);
      square[i] = std::lerp(square[i], gradient[i] * gradient[i], 0.001);
      weights[i] -= rate * mean[i] / (1 - std::pow(0.9, step)) /
                    (std::sqrt(square[i] / (1 - std::pow(0.999, step))) + 1e-8);
    }
  }
  return least;
}

int Compare(uint64_t count) {
  FitContext context = {.rules = &Ataxx::GetRules(),
                        .level = SupportedSimdLevels().back(),
                        .scratch_directory = std::filesystem::temp_directory_path()};
  context.settings.set_model(v1::FEATURES);
  context.settings.set_threads(UsableCores());
  context.settings = *ResolveFitSettings(context.settings);
  RowSet all(*Spool::Create(context.scratch_directory));
  RowSet sample(*Spool::Create(context.scratch_directory));
  PlayRows(context, count, all, sample);
  double start = Now();
  const double exact =
      FitLinear(context, Ataxx::TermNames(), all, RowSet(*Spool::Create(context.scratch_directory)))
          ->report.loss();
  const double newton = Now() - start;
  fmt::print(
      "{} rows, {} terms: the exact fit, with its standard errors, reached {:.8f} in {:.2f} s\n",
      all.size(), all.squares().size(), exact, newton);
  const double rate = std::ranges::min(std::array{0.003, 0.01, 0.03, 0.1, 0.3}, {}, [&](double r) {
    return RunAdam(context, sample, r, 0, 300, 60);
  });
  start = Now();
  const double adam = RunAdam(context, all, rate, exact + 1e-6, 1'000'000, 20 * newton);
  fmt::print(
      "Adam at its best rate, {}, was {:.1e} above that after {:.2f} s: {:.1f} times as long\n",
      rate, adam - exact, Now() - start, (Now() - start) / newton);
  return 0;
}

}  // namespace
}  // namespace sumito

int main(int argc, char** argv) {
  return argc != 2 ? 2 : sumito::Compare(std::strtoull(argv[1], nullptr, 10));
}
