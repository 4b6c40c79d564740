// Reading a job's counted units a few at a time.
#pragma once

#include <cstdint>
#include <deque>

#include "absl/functional/function_ref.h"
#include "coordinator/control/control_plane.h"
#include "coordinator/report/tables/job_tables.h"
#include "coordinator/store/batch_log.h"

namespace sumito {

// A job's own units in order or, if its kind has none, those of its steps. Between calls it holds
// a few rows, and no snapshot of the store.
class UnitStream {
 public:
  UnitStream(ControlPlane& control, uint64_t job) : control_(&control), jobs_{job} {}

  // Visits the next unit. Returns false at the end.
  absl::StatusOr<bool> Next(absl::FunctionRef<absl::Status(const StoredUnit&)> visit);

 private:
  absl::Status StartNextJob();
  absl::Status ReadRows(Database& database);

  ControlPlane* control_;
  std::deque<uint64_t> jobs_;  // Not yet started.
  v1::JobStatus job_;
  uint64_t key_ = 0;
  uint64_t next_ = 0;
  std::deque<BatchRow> rows_;
};

}  // namespace sumito
