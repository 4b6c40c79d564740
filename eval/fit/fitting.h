// What the fits of all models share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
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
  // Weights to start from, or null. Fit() ignores those of another model.
  const v1::WeightsFile* initial = nullptr;
  uint64_t seed = 0;
  SimdLevel level = SimdLevel::kScalar;
  std::string scratch_directory;
  // Told the share of the work that is done.
  std::function<void(double)> progress = [](double) {};
  // If set, it is given a checkpoint after each epoch or Newton step but the last. An error from it
  // ends the fit, and is what the fit returns.
  std::function<absl::Status(std::string checkpoint)> save_checkpoint;
  // A checkpoint to go on from, or nothing. The data is needed all the same.
  std::string_view checkpoint;
  // The bytes that the fit may use. 0 is all that this process may.
  uint64_t memory_limit = 0;
};

// How much data a fit has.
struct FitSize {
  uint64_t positions = 0;
  uint64_t games = 0;
  // In tables of terms.
  uint64_t terms = 0;
};

// The memory that holds all that a fit carries from one step to the next.
using FitState = std::vector<std::span<std::byte>>;

struct Fitted {
  v1::WeightsFile weights;
  v1::FitReport report;
};

inline double CrossEntropy(double logit, double target) {
  return std::max(logit, 0.0) - logit * target + std::log1p(std::exp(-std::abs(logit)));
}

// Calls work(i) for each i below `threads`, all at once. If a thread cannot start, no work does.
// An exception in any of them is thrown from here, once all have ended.
void InParallel(size_t threads, const std::function<void(size_t)>& work);

// The mean cross-entropy of `logit` on `samples`, or on about half a million of them.
double MeanLoss(const FitContext& context, const SampleSet& samples,
                const std::function<float(const View&)>& logit);

// A model that learns in passes over shuffled positions.
struct EpochLearner {
  std::function<void(std::span<const Sample>)> learn;
  std::function<float(const View&)> logit;
  FitState state;
};

// Runs the epochs, with the context's checkpoints, and fills in the report. Fails if the model ends
// up worse than a coin.
absl::StatusOr<v1::FitReport> RunEpochs(const FitContext& context, const SampleSet& training,
                                        const SampleSet& validation, const EpochLearner& learner);

// The bytes that shuffling takes in RunEpochs().
uint64_t ShuffleMemory(uint64_t positions);

// The same for a caller that does its own shuffling in `epoch`. It has no checkpoints.
absl::StatusOr<v1::FitReport> RunEpochs(const FitContext& context, const SampleSet& training,
                                        const SampleSet& validation,
                                        const std::function<void()>& epoch,
                                        const std::function<float(const View&)>& logit);

}  // namespace sumito
