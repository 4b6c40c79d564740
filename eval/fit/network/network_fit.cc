#include "eval/fit/network/network_fit.h"

#include <optional>
#include <vector>

#include "eval/fit/checkpoint.h"
#include "eval/fit/network/network_model.h"
#include "eval/fit/network/network_trainer.h"
#include "eval/fit/network/rehearsal.h"

namespace sumito {

absl::StatusOr<Fitted> FitNetwork(const FitContext& context, const SampleSet& training,
                                  const SampleSet& validation) {
  NetworkModel model(*context.rules, context.settings.hidden_units(), context.seed, context.level);
  std::optional<NetworkModel> before;
  if (context.initial != nullptr) {
    model.Import(*context.initial);
    before.emplace(model);
  }
  NetworkTrainer trainer(context, model, training.size());
  const EpochLearner learner = {
      .learn = [&](std::span<const Sample> samples) { trainer.Learn(samples); },
      .logit = [&](const View& view) { return model.Logit(view, FitKernelsFor(context.level)); },
      .state = trainer.State()};
  SUMITO_ASSIGN_OR_RETURN(v1::FitReport report, RunEpochs(context, training, validation, learner));
  model.ReadUnknownBlocksAsEmpty(trainer.learnt());
  if (before) {
    model.RestoreBlocks(*before, trainer.learnt());
    RehearseBlockedCells(context, training, *before, trainer.learnt(), model);
  }
  return Fitted{model.Export(), std::move(report)};
}

uint64_t NetworkFitMemory(const Rules& rules, const v1::FitSettings& settings,
                          const FitSize& size) {
  const NetworkShape shape = NetworkModel::ShapeFor(rules, settings.hidden_units());
  const uint64_t weights = shape.size() * sizeof(float);
  // The model, the one that it began as, and their files. A rehearsal's trainer and positions take
  // the place of the checkpoints.
  return 4 * weights + NetworkTrainer::Memory(shape) +
         std::max(CheckpointMemory(3 * weights) + ShuffleMemory(size.positions),
                  NetworkTrainer::Memory(shape) + ShuffleMemory(kRehearsedPositions));
}

}  // namespace sumito
