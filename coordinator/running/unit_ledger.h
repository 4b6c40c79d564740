// Which of a job's units are stored, which are out, and which have been folded.
#pragma once

#include <map>
#include <memory>

#include "coordinator/jobs/unit_job.h"
#include "coordinator/running/range_set.h"
#include "coordinator/store/job_table.h"

namespace sumito {

class UnitLedger {
 public:
  // Bounds the results that wait in memory behind one slow unit.
  static constexpr uint64_t kMaxUnitsAhead = 1 << 20;

  // Folds the job's stored results again. Null for a job that has no units.
  static absl::StatusOr<std::unique_ptr<UnitLedger>> Rebuild(Database& database,
                                                             const v1::JobStatus& job);

  explicit UnitLedger(std::unique_ptr<UnitJob> logic) : logic_(std::move(logic)) {}

  UnitJob& logic() { return *logic_; }
  const UnitJob& logic() const { return *logic_; }
  // Done or failed: nothing more is folded.
  bool ended() const { return logic_->IsDone() || !logic_->failure().empty(); }
  const RangeSet& stored() const { return stored_; }

  // The first units that are neither stored nor out, and can be planned: at most `most`.
  Range Unclaimed(uint64_t most);
  void Claim(Range range) { claimed_.Add(range); }
  // Makes those that are not stored available again.
  void Release(Range range);

  // Takes results that are now on disk, and folds all that are next in order.
  void Accept(uint64_t first_unit, v1::UnitSummaries summaries);

 private:
  std::unique_ptr<UnitJob> logic_;
  RangeSet stored_;
  RangeSet claimed_;                             // Stored or out.
  std::map<uint64_t, v1::UnitSummaries> ahead_;  // Stored, but waiting for an earlier unit.
};

// The job as it stands in the store, for when no coordinator is running it. Its checkpoint may be
// a moment old, so unless it has ended its counts are worked out again from the log.
absl::StatusOr<v1::JobStatus> ReadJob(Database& database, uint64_t id);

}  // namespace sumito
