// The calls of the Store service that measure and free space.
#pragma once

#include "coordinator/control/control_plane.h"
#include "sumito/v1/store_service.pb.h"

namespace sumito {

absl::StatusOr<v1::JobSizes> MeasureJobs(const ControlPlane& control, const v1::JobIds& request);

// It works in short transactions, so that running jobs go on. If it is interrupted, the store is
// whole and another call does the rest.
absl::StatusOr<v1::PruneReport> Prune(ControlPlane& control, const v1::PruneRequest& request);

// One small transaction, which works on a full disk too. `change` may run twice.
absl::Status WriteOnScheduler(ControlPlane& control,
                              absl::FunctionRef<absl::Status(Database&)> change);

// Sweeps away the garbage, and gives the pages that are free back to the disk.
absl::Status ShrinkStore(ControlPlane& control);

}  // namespace sumito
