// What `analyse` and `annotate` make of a job's units, which its status has no room for.
#pragma once

#include <string>

#include "cli/client/session.h"

namespace sumito {

// Gives a finished `analyse` job's result every position. Any other job is left as it is.
absl::Status CompleteAnalysis(Session& session, v1::JobStatus& job);

bool IsAnnotation(const v1::JobStatus& job);
// The games of a finished `annotate` job.
absl::Status WriteAnnotated(Session& session, const v1::JobStatus& job, const std::string& path);

}  // namespace sumito
