// What the fits of all models share.
#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "core/simd/level.h"
#include "eval/data/spool.h"
#include "sumito/v1/tuning.pb.h"

namespace sumito {

struct FitContext {
  const Rules* rules = nullptr;
  // With every default filled in.
  v1::FitSettings settings;
  // Weights of the same model to start from, or null.
  const v1::WeightsFile* initial = nullptr;
  uint64_t seed = 0;
  SimdLevel level = SimdLevel::kScalar;
  std::string scratch_directory;
  // Told the share of the work that is done.
  std::function<void(double)> progress = [](double) {};
};

struct Fitted {
  v1::WeightsFile weights;
  v1::FitReport report;
};

inline double CrossEntropy(double logit, double target) {
  return std::max(logit, 0.0) - logit * target + std::log1p(std::exp(-std::abs(logit)));
}

// Calls work(i) for each i below `threads`, all at once.
inline void InParallel(size_t threads, const std::function<void(size_t)>& work) {
  std::vector<std::jthread> others;
  for (size_t i = 1; i < threads; ++i) others.emplace_back(work, i);
  work(0);
}

// The mean cross-entropy of `logit` on `samples`, or on about half a million of them.
double MeanLoss(const FitContext& context, const SampleSet& samples,
                const std::function<float(const View&)>& logit);

// Runs `epoch` for each epoch, and fills in the report. Fails if the model ends up worse than a
// coin.
absl::StatusOr<v1::FitReport> RunEpochs(const FitContext& context, const SampleSet& training,
                                        const SampleSet& validation,
                                        const std::function<void()>& epoch,
                                        const std::function<float(const View&)>& logit);

}  // namespace sumito
