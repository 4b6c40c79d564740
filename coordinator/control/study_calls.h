// The calls of the Study service, apart from how they arrive.
#pragma once

#include "coordinator/control/control_plane.h"
#include "sumito/v1/study_service.pb.h"

namespace sumito {

absl::StatusOr<Pieces<v1::UnitSummaries>> ExportAnalyses(ControlPlane& control,
                                                         const v1::JobRequest& request);
absl::StatusOr<v1::Report> ReportTrees(const ControlPlane& control);
absl::StatusOr<v1::Report> ReportTreeReview(const ControlPlane& control,
                                            const v1::ReviewRequest& request);

}  // namespace sumito
