// The weights that a job which learns begins with.
#pragma once

#include <optional>

#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/job_kind.h"
#include "eval/models/weights.h"

namespace sumito {

// Those of the spec's engine, or nothing if it counts material.
inline absl::StatusOr<std::optional<v1::WeightsFile>> WeightsToFitFrom(const v1::JobSpec& spec,
                                                                       JobInputs& inputs) {
  if (!Searches(spec.engines(0)))
    return BadInput("--from must be a built-in engine that searches, such as material or default");
  const std::string& sha256 = spec.engines(0).built_in().weights();
  if (sha256.empty()) return std::nullopt;
  SUMITO_ASSIGN_OR_RETURN(const std::string bytes, inputs.File(sha256));
  return DecodeWeights(bytes);
}

}  // namespace sumito
