// The cluster and its jobs: watching, submitting and changing them.
#pragma once

#include "coordinator/service/desk.h"
#include "coordinator/stats/report.h"
#include "coordinator/web/api/parameters.h"

namespace sumito {

// Whether jobs can run here, and the games that there are.
Json DescribeServer(const Desk& desk);
// The running jobs, the workers and their speed.
absl::StatusOr<Json> ShowCluster(Desk& desk);
absl::StatusOr<Json> ListJobPage(Desk& desk, const Parameters& parameters);

absl::StatusOr<Json> SubmitMatch(Desk& desk, const Parameters& form, const v1::Token& caller);

}  // namespace sumito
