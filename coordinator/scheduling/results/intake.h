// From a worker's report to the one durable write, and only then to its acknowledgement.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/scheduling/jobs/job_lifecycle.h"
#include "coordinator/scheduling/results/result_watch.h"
#include "coordinator/scheduling/results/verification.h"
#include "coordinator/scheduling/workers/build_board.h"
#include "coordinator/store/batch_log.h"

namespace sumito {

// Results are checked and compressed on other threads.
class Intake {
 public:
  // A worker's first batch of each reproducible job is audited unless it is local, and
  // `audit_share` of all others.
  Intake(Environment& environment, Database& database, JobBoard& board, JobLifecycle& lifecycle,
         Roster& roster, LeaseTable& leases, Auditor& auditor, BuildBoard& builds,
         double audit_share)
      : environment_(environment),
        database_(database),
        board_(board),
        lifecycle_(lifecycle),
        roster_(roster),
        leases_(leases),
        auditor_(auditor),
        builds_(builds),
        audit_share_(audit_share) {}

  // Its lease may have lapsed. Whichever of its units are still wanted will be stored.
  void Receive(WorkerSession& worker, v1::BatchResult result);

  // Stores a few megabytes of what has been checked in one transaction, then gives it to the jobs
  // and acknowledges it. After an error everything stays queued, and the workers still hold their
  // copies.
  absl::Status Commit();
  bool has_checked() const { return !checked_.empty(); }
  // The results that have come and are not yet stored.
  size_t backlog() const { return checking_ + checked_.size(); }

  // The workers found faulty and not yet dealt with, and why.
  std::map<std::string, std::string>& accused() { return accused_; }
  void ForgetWorker(const std::string& worker);

  uint64_t batches_stored() const { return batches_stored_; }
  uint64_t games_stored() const { return games_stored_; }

 private:
  struct Delivery {
    std::weak_ptr<WorkerLink> link;
    std::string worker;
    uint64_t instance = 0;
    bool local = false;
    uint64_t lease_id = 0;
    // For a lease that has lapsed, it has no task until the job has planned those units again.
    LeaseRecord lease;
    bool holds_claim = false;
    v1::BatchResult result;

    // Filled in by the check.
    absl::Status fault;
    CheckedTask checked;
    PackedBatch packed;
    std::optional<v1::Audit> audit;
    std::vector<Range> new_units;
  };
  using DeliveryPtr = std::shared_ptr<Delivery>;

  void NoteRefusal(WorkerSession& worker, LiveJob& job, const v1::BatchResult& result);
  void QueueSkipped(BuildBoard::Skipped skipped);
  // Returns false if the job's logic is not here to plan the units.
  bool PlanAndCheck(const DeliveryPtr& delivery);
  void Check(const DeliveryPtr& delivery, const LiveJob& job);
  void OnChecked(const DeliveryPtr& delivery);
  void CountVote(const Delivery& delivery);
  void ChooseAudit(LiveJob& job, Delivery& delivery);
  // Null if its job or its worker is no longer fit to store it.
  LiveJob* JobToStore(const Delivery& delivery) const;
  void Write(Delivery& delivery, std::map<uint64_t, RangeSet>& written);
  void OnStored(Delivery& delivery);
  void Acknowledge(const Delivery& delivery);

  Environment& environment_;
  Database& database_;
  JobBoard& board_;
  JobLifecycle& lifecycle_;
  Roster& roster_;
  LeaseTable& leases_;
  Auditor& auditor_;
  BuildBoard& builds_;
  double audit_share_;

  std::vector<DeliveryPtr> unplanned_;
  size_t checking_ = 0;
  std::deque<DeliveryPtr> checked_;
  std::map<uint64_t, std::pair<JobRef, ResultWatch>> watches_;  // By job.
  std::map<std::string, std::string> accused_;
  uint64_t batches_stored_ = 0;
  uint64_t games_stored_ = 0;
};

}  // namespace sumito
