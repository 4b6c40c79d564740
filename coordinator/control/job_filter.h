// Which jobs a list is asked for.
#pragma once

#include "core/status/status.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// Refuses a state or a kind that does not exist.
absl::Status CheckJobFilter(const v1::ListJobsRequest& request);

// For a job that has been described as it stands.
bool PassesJobFilter(const v1::ListJobsRequest& request, const v1::JobStatus& job);

}  // namespace sumito
