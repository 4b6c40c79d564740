#include "coordinator/control/exports/unit_stream.h"

#include <utility>
#include <vector>

#include "coordinator/jobs/job_kind.h"
#include "coordinator/store/job_table.h"

namespace sumito {
namespace {

constexpr uint64_t kBytesInOneRead = 256 << 10;

}  // namespace

absl::StatusOr<bool> UnitStream::Next(absl::FunctionRef<absl::Status(const StoredUnit&)> visit) {
  while (next_ >= job_.units()) {
    if (jobs_.empty()) return false;
    SUMITO_RETURN_IF_ERROR(StartNextJob());
  }
  if (rows_.empty()) {
    const auto read = [&](Database& database) -> absl::StatusOr<bool> {
      SUMITO_RETURN_IF_ERROR(ReadRows(database));
      return true;
    };
    SUMITO_RETURN_IF_ERROR(control_->Reading<bool>(read).status());
  }
  const BatchRow& row = rows_.front();
  const auto index = static_cast<int>(next_ - row.first_unit);
  const v1::UnitResult& result = index < row.results.units_size()
                                     ? row.results.units(index)
                                     : v1::UnitResult::default_instance();
  SUMITO_RETURN_IF_ERROR(
      visit({job_, next_, row.worker, row.attempt, row.summaries.units(index), result}));
  if (++next_ == row.end()) rows_.pop_front();
  return true;
}

absl::Status UnitStream::StartNextJob() {
  v1::JobRequest request;
  request.set_id(jobs_.front());
  jobs_.pop_front();
  SUMITO_ASSIGN_OR_RETURN(
      key_, control_->Reading<uint64_t>([&](Database& database) -> absl::StatusOr<uint64_t> {
        SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJobRow(database, request.id()));
        if (KindOf(job.status.spec()).units == JobKind::Units::kNone) {
          const std::vector<uint64_t> steps = ChildIds(database, request.id());
          jobs_.insert(jobs_.begin(), steps.begin(), steps.end());
        }
        return job.key;
      }));
  SUMITO_ASSIGN_OR_RETURN(job_, control_->GetJob(request));
  // A fit's unit is its report, which the table of steps has.
  if (KindOf(job_.spec()).units == JobKind::Units::kFits) job_.clear_units();
  next_ = 0;
  rows_.clear();
  return absl::OkStatus();
}

absl::Status UnitStream::ReadRows(Database& database) {
  SUMITO_ASSIGN_OR_RETURN(const StoredJob now, LoadJobRow(database, job_.id()));
  const uint64_t end = EndOfRows(database, job_.id(), next_, job_.units(), kBytesInOneRead);
  if (!IsFinished(job_.state()) &&
      (now.key != key_ ||
       (now.status.units() < end && FirstMissingUnit(database, job_.id(), next_, end) < end))) {
    return Failure("some games of job {} were voided while it was exported; try again", job_.id());
  }
  return ScanWholeBatches(database, job_.id(), next_, end, [&](BatchRow& row) {
    rows_.push_back(std::move(row));
    return absl::OkStatus();
  });
}

}  // namespace sumito
