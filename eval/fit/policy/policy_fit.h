// Learning a policy from the moves that were played in a fit's data.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "eval/fit/fit_input.h"

namespace sumito {

class PolicyFit {
 public:
  // `context` must outlive it.
  static absl::StatusOr<PolicyFit> Create(const FitContext& context);

  // A SampleSink. A move is known from a position and the one after it, so any format will do whose
  // positions are in the order of play.
  absl::Status AddGame(std::span<Sample> samples, uint64_t key);

  // Starts from the policy of `fitted`, if it has one, and replaces it.
  absl::Status Improve(Fitted& fitted, const std::function<void(double)>& progress);

 private:
  PolicyFit(const FitContext& context, SplitData<SampleSet> data)
      : context_(context), data_(std::move(data)) {}

  const FitContext& context_;
  SplitData<SampleSet> data_;  // Of choices, which are the size of samples.
  uint64_t games_ = 0;
};

uint64_t PolicyFitMemory(const Rules& rules, const FitSize& size);

}  // namespace sumito
