// From a worker's report to the one durable write, and only then to its acknowledgement.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "coordinator/checking/result_watch.h"
#include "coordinator/scheduling/dispatcher.h"
#include "coordinator/store/batch_log.h"
#include "core/random/random.h"

namespace sumito {

// For the scheduler's thread alone.
class Intake {
 public:
  // A worker's first batch of each reproducible job is audited unless it is local, and
  // `audit_share` of all others.
  Intake(Database& database, JobBoard& board, Roster& roster, Dispatcher& dispatcher,
         Auditor& auditor, double audit_share)
      : database_(database),
        board_(board),
        roster_(roster),
        dispatcher_(dispatcher),
        auditor_(auditor),
        audit_share_(audit_share) {}

  // Checks a result, and queues whichever of its units are still wanted. The lease may have lapsed.
  void Receive(WorkerSession& worker, v1::BatchResult result);

  // Stores all that is queued in one transaction, then folds and acknowledges it. After an error
  // everything stays queued, and the workers still hold their copies.
  absl::Status Commit(bool checkpoint);

  // The workers found faulty and not yet dealt with, and why.
  std::map<std::string, std::string>& accused() { return accused_; }
  // Drops what a faulty worker has queued.
  void Forget(const std::string& worker);
  // Drops what is queued for a job that is leaving the board.
  void Forget(const LiveJob& job);

  uint64_t batches_stored() const { return batches_stored_; }
  uint64_t games_stored() const { return games_stored_; }

 private:
  struct Delivery {
    std::weak_ptr<WorkerLink> link;
    uint64_t lease = 0;
    uint64_t job = 0;
    std::vector<BatchRow> rows;
  };

  absl::Status Check(WorkerSession& worker, LiveJob& job, v1::BatchResult& result,
                     Delivery& delivery);
  absl::Status Vote(WorkerSession& worker, LiveJob& job, uint64_t audit_id,
                    v1::BatchResult& result);
  void NoteRefusal(WorkerSession& worker, LiveJob& job, const v1::BatchResult& result);
  void Scrutinize(WorkerSession& worker, LiveJob& job, const BatchRow& row,
                  std::vector<v1::Unit> units);

  Database& database_;
  JobBoard& board_;
  Roster& roster_;
  Dispatcher& dispatcher_;
  Auditor& auditor_;
  double audit_share_;
  Random random_{UniqueNumber()};  // A worker must not be able to tell which batches are audited.
  std::vector<Delivery> queue_;
  std::map<uint64_t, RangeSet> queued_units_;  // By job.
  std::map<uint64_t, ResultWatch> watches_;
  std::map<std::string, std::string> accused_;
  uint64_t batches_stored_ = 0;
  uint64_t games_stored_ = 0;
};

}  // namespace sumito
