// From the body of a weights file to weights that are ready to play.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "eval/models/weights.h"

namespace sumito {

// LoadWeights(), for a file that has been decoded.
absl::StatusOr<SharedWeights> LoadDecodedWeights(const v1::WeightsFile& file, const Rules& rules);

// The rows that a network has for the game's tactical inputs.
absl::Status CheckTakesPolicy(const Rules& rules);
size_t TacticRowsOf(const Rules& rules);
// The terms of the `features` model.
std::vector<std::string> TermNamesOf(const Rules& rules);

// Each is a ModelInfo::load.
absl::Status LoadTerms(const v1::WeightsFile& file, Weights& weights);
absl::Status LoadPatterns(const v1::WeightsFile& file, Weights& weights);
absl::Status LoadNetwork(const v1::WeightsFile& file, Weights& weights);

}  // namespace sumito
