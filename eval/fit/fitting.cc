#include "eval/fit/fitting.h"

#include <chrono>
#include <future>
#include <numbers>

#include "eval/fit/checkpoint.h"
#include "eval/storage/packing.h"

namespace sumito {
namespace {

void HashSamples(const SampleSet& samples, Sha256& hash) {
  std::vector<Sample> block;
  for (size_t i = 0; i < samples.blocks(); ++i) {
    block.clear();
    samples.Read(i, block);
    hash.Add(AsBytes<Sample>(block));
  }
}

absl::StatusOr<v1::FitReport> RunEpochsFrom(const Checkpoints& checkpoints,
                                            const FitContext& context, const SampleSet& training,
                                            const SampleSet& validation,
                                            const std::function<void()>& epoch,
                                            const std::function<float(const View&)>& logit) {
  v1::FitReport report;
  FitProgress done = checkpoints.Restore(report);
  while (done.steps < context.settings.epochs()) {
    const auto start = std::chrono::steady_clock::now();
    epoch();
    done.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    const double loss = MeanLoss(context, validation.size() > 0 ? validation : training, logit);
    report.add_curve(loss);
    if (validation.size() > 0) report.set_validation_loss(loss);
    if (++done.steps < context.settings.epochs())
      SUMITO_RETURN_IF_ERROR(checkpoints.Save(done, report));
  }
  report.set_loss(MeanLoss(context, training, logit));
  if (!(report.loss() < std::numbers::ln2 + 0.05)) {
    return Failure(
        "the fit diverged: its loss is {:.3f}, and a coin's is 0.693; lower --learning-rate",
        report.loss());
  }
  report.set_positions_per_second(static_cast<double>(training.size()) * context.settings.epochs() /
                                  done.seconds);
  return report;
}

}  // namespace

void InParallel(size_t threads, const std::function<void(size_t)>& work) {
  std::vector<std::future<void>> others;
  others.reserve(threads);
  // If a thread fails to start, this goes before `others`, and the broken promise ends them.
  std::promise<void> start;
  const std::shared_future<void> started = start.get_future();
  for (size_t i = 1; i < threads; ++i) {
    others.push_back(std::async(std::launch::async, [&work, started, i] {
      started.get();
      work(i);
    }));
  }
  start.set_value();
  work(0);
  for (std::future<void>& other : others) other.get();
}

double MeanLoss(const FitContext& context, const SampleSet& samples,
                const std::function<float(const View&)>& logit) {
  const size_t stride = 1 + samples.size() / 500'000;
  const auto score_weight = static_cast<float>(context.settings.score_weight());
  double total = 0;
  double count = 0;
  std::vector<Sample> block;
  for (size_t i = 0; i < samples.blocks(); i += stride) {
    block.clear();
    samples.Read(i, block);
    for (const Sample& sample : block)
      total += CrossEntropy(logit(sample.view()), sample.Target(score_weight));
    count += static_cast<double>(block.size());
  }
  return total / count;
}

absl::StatusOr<v1::FitReport> RunEpochs(const FitContext& context, const SampleSet& training,
                                        const SampleSet& validation, const EpochLearner& learner) {
  Random random(context.seed);
  FitState state = learner.state;
  state.push_back(StateOf(random));
  const Checkpoints checkpoints(context, std::move(state), [&](Sha256& hash) {
    HashSamples(training, hash);
    HashSamples(validation, hash);
  });
  const auto epoch = [&] { training.ForEachShuffled(random, learner.learn); };
  return RunEpochsFrom(checkpoints, context, training, validation, epoch, learner.logit);
}

// About a million positions at a time, in a vector that doubles as it grows.
uint64_t ShuffleMemory(uint64_t positions) {
  return 2 * sizeof(Sample) * std::min<uint64_t>(positions, 1'200'000);
}

absl::StatusOr<v1::FitReport> RunEpochs(const FitContext& context, const SampleSet& training,
                                        const SampleSet& validation,
                                        const std::function<void()>& epoch,
                                        const std::function<float(const View&)>& logit) {
  const FitContext without_checkpoints;
  return RunEpochsFrom(Checkpoints(without_checkpoints, {}, {}), context, training, validation,
                       epoch, logit);
}

}  // namespace sumito
