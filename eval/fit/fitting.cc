#include "eval/fit/fitting.h"

#include <chrono>
#include <numbers>

namespace sumito {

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
                                        const SampleSet& validation,
                                        const std::function<void()>& epoch,
                                        const std::function<float(const View&)>& logit) {
  v1::FitReport report;
  std::chrono::duration<double> spent{};
  for (uint32_t i = 0; i < context.settings.epochs(); ++i) {
    const auto start = std::chrono::steady_clock::now();
    epoch();
    spent += std::chrono::steady_clock::now() - start;
    report.add_curve(MeanLoss(context, validation.size() > 0 ? validation : training, logit));
    if (validation.size() > 0) report.set_validation_loss(report.curve(static_cast<int>(i)));
  }
  report.set_loss(MeanLoss(context, training, logit));
  if (!(report.loss() < std::numbers::ln2 + 0.05)) {
    return Failure(
        "the fit diverged: its loss is {:.3f}, and a coin's is 0.693; lower --learning-rate",
        report.loss());
  }
  report.set_positions_per_second(static_cast<double>(training.size()) * context.settings.epochs() /
                                  spent.count());
  return report;
}

}  // namespace sumito
