// Training the `nnue` model.
#pragma once

#include "eval/fit/fitting.h"

namespace sumito {

// Blocked cells that the data never shows keep what the starting weights knew of them, or else read
// as empty.
absl::StatusOr<Fitted> FitNetwork(const FitContext& context, const SampleSet& training,
                                  const SampleSet& validation);

uint64_t NetworkFitMemory(const Rules& rules, const v1::FitSettings& settings, const FitSize& size);

}  // namespace sumito
