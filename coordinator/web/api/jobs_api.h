// The cluster and its jobs: watching, submitting and changing them.
#pragma once

#include "coordinator/control/control_plane.h"
#include "coordinator/report/json.h"
#include "coordinator/web/api/parameters.h"

namespace sumito {

// Whether jobs can run here, and the games that there are.
Json DescribeServer(const ControlPlane& control);
// The running jobs, the workers and their speed.
absl::StatusOr<Json> ShowCluster(ControlPlane& control);
absl::StatusOr<Json> ListJobPage(ControlPlane& control, const Parameters& parameters);

absl::StatusOr<Json> SubmitMatch(ControlPlane& control, const Parameters& form,
                                 const v1::Token& caller);

}  // namespace sumito
