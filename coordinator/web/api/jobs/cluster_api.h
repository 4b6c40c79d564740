// The coordinator, its workers and what they are doing.
#pragma once

#include "coordinator/control/control_plane.h"
#include "coordinator/report/json.h"
#include "coordinator/web/api/parameters.h"

namespace sumito {

// Whether jobs can run here, and the games and kinds of job that there are.
Json DescribeServer(const ControlPlane& control);
Json DescribeCaller(const v1::Token& caller);
// The running jobs, the workers and their speed.
absl::StatusOr<Json> ShowCluster(ControlPlane& control);
// A page of workers with their tasks, and the running jobs with how many tasks each has out.
absl::StatusOr<Json> ListWorkerPage(ControlPlane& control, const Parameters& parameters);

}  // namespace sumito
