// Checking a reported unit against what was asked, by replaying its games.
#pragma once

#include <map>
#include <string>

#include "eval/records/records.h"
#include "sumito/v1/job.pb.h"
#include "sumito/v1/store.pb.h"
#include "sumito/v1/worker.pb.h"

namespace sumito {

// Every move must be legal, and each result must follow from the final position, from the job's
// adjudication, or from a forfeit that this engine could commit. An error is the worker's fault.
// Moves the outcomes out of `result` and into the summary.
absl::StatusOr<v1::UnitSummary> VerifyUnit(const v1::JobSpec& spec, const Variant& variant,
                                           const v1::Unit& unit, v1::UnitResult& result);

struct CheckedTask {
  v1::UnitSummaries summaries;
  // To be stored with them, by SHA-256.
  std::map<std::string, std::string> files;
};

// The same for a whole task, of any kind. A worker may have stopped short of the last units.
absl::StatusOr<CheckedTask> VerifyTask(const v1::JobSpec& spec, uint64_t first_unit,
                                       const v1::Batch& task, v1::BatchResult& result);

}  // namespace sumito
