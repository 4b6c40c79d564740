#include "eval/fit/policy/policy_fit.h"

#include <bit>
#include <cstdlib>
#include <vector>

#include "eval/fit/policy/policy_model.h"
#include "eval/fit/symmetry_table.h"
#include "eval/models/loading.h"

namespace sumito {
namespace {

// Where a game is decided, any move may be played.
constexpr int kDecidedScore = 2000;
constexpr uint64_t kMostMovesToTest = 200'000;
constexpr uint64_t kFewMoves = 100'000;
constexpr double kFirstRate = 0.4;
constexpr double kRefitRate = 0.15;

std::optional<double> AccuracyOn(const SampleSet& choices, PolicyModel& model) {
  uint64_t tested = 0;
  uint64_t right = 0;
  std::vector<Sample> block;
  for (size_t i = 0; i < choices.blocks() && tested < kMostMovesToTest; ++i) {
    block.clear();
    choices.Read(i, block);
    for (const Sample& choice : block) {
      if (!model.Consider(std::bit_cast<Choice>(choice))) continue;
      ++tested;
      right += model.IsRight() ? 1 : 0;
    }
  }
  if (tested == 0) return std::nullopt;
  return static_cast<double>(right) / static_cast<double>(tested);
}

}  // namespace

absl::StatusOr<PolicyFit> PolicyFit::Create(const FitContext& context) {
  SUMITO_RETURN_IF_ERROR(CheckTakesPolicy(*context.rules));
  SUMITO_ASSIGN_OR_RETURN(auto data, SplitData<SampleSet>::Create(context));
  return PolicyFit(context, std::move(data));
}

absl::Status PolicyFit::AddGame(std::span<Sample> samples, uint64_t key) {
  const uint64_t most = context_.settings.policy_games();
  if (most > 0 && ++games_ > most) return absl::OkStatus();
  std::vector<Sample> choices;
  for (size_t i = 0; i + 1 < samples.size(); ++i) {
    const Sample& now = samples[i];
    const Sample& next = samples[i + 1];
    if (next.starts_game || (now.score != kNoScore && std::abs(now.score) >= kDecidedScore))
      continue;
    choices.push_back(
        std::bit_cast<Sample>(Choice{now.own, now.other, now.blocked, now.own ^ next.other}));
  }
  return data_.For(key).Add(choices);
}

absl::Status PolicyFit::Improve(Fitted& fitted, const std::function<void(double)>& progress) {
  SUMITO_RETURN_IF_ERROR(data_.training.Flush());
  SUMITO_RETURN_IF_ERROR(data_.validation.Flush());
  PolicyModel model(*context_.rules);
  const bool refit = !fitted.weights.policy().empty();
  if (refit) model.Import(fitted.weights.policy());
  const std::vector<SymmetryTable> symmetries = SymmetryTablesOf(context_.rules->grid());
  const double rate = refit ? kRefitRate : kFirstRate;
  const auto total = static_cast<double>(data_.training.size());
  double seen = 0;
  uint64_t learnt = 0;
  Random random(Mix(context_.seed, 1));
  data_.training.ForEachShuffled(random, [&](std::span<const Sample> choices) {
    for (const Sample& stored : choices) {
      const auto choice = std::bit_cast<Choice>(stored);
      const SymmetryTable& turn = symmetries[random.Below(symmetries.size())];
      // The rate falls to nothing over the second half.
      const double share = std::min(1.0, 2 * (1 - seen++ / total));
      if (!model.Consider(
              {turn(choice.own), turn(choice.other), turn(choice.blocked), turn(choice.changed)})) {
        continue;
      }
      model.Learn(static_cast<float>(rate * share));
      ++learnt;
    }
    progress(seen / total);
  });
  if (learnt == 0) {
    fitted.report.add_warnings(
        "no move order was learnt, since no position of the data follows from the one before it");
    return absl::OkStatus();
  }
  if (!refit && learnt < kFewMoves) {
    fitted.report.add_warnings(fmt::format(
        "{} moves are too few for a good move order; give it {} or more", learnt, kFewMoves));
  }
  fitted.weights.set_policy(model.Export());
  fitted.report.set_policy_moves(learnt);
  // As it will play: rounded, and with its parts added in.
  model.Import(fitted.weights.policy());
  if (const auto accuracy = AccuracyOn(data_.validation, model))
    fitted.report.set_policy_accuracy(*accuracy);
  return absl::OkStatus();
}

uint64_t PolicyFitMemory(const Rules& rules, const FitSize& size) {
  return PolicyModel::Memory(rules) + ShuffleMemory(size.positions);
}

}  // namespace sumito
