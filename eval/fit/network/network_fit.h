// Training the `nnue` model.
#pragma once

#include "eval/fit/fitting.h"

namespace sumito {

// Adam on mini-batches split over the threads, with each position in a random orientation.
absl::StatusOr<Fitted> FitNetwork(const FitContext& context, const SampleSet& training,
                                  const SampleSet& validation);

}  // namespace sumito
