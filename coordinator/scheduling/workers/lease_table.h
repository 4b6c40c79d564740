// The tasks that are out, and taking them back.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/container/node_hash_map.h"
#include "coordinator/scheduling/jobs/job_board.h"
#include "coordinator/scheduling/results/auditor.h"
#include "coordinator/scheduling/workers/roster.h"

namespace sumito {

struct LeaseRecord {
  JobRef job;
  Range range;
  bool is_audit = false;  // The units are stored, and are being played again.
  // What the job planned, without the parts that all its tasks share.
  std::shared_ptr<const v1::Batch> task;

  WorkerSession* worker = nullptr;
  uint32_t slots = 1;
  uint32_t attempt = 1;
  Instant issued;
  bool started = false;    // The worker said so, when asked to.
  bool copied = false;     // Another worker has been given the same units.
  std::string checkpoint;  // The part of one that has arrived.
};

// A lease's units stay claimed in their job's ledger until they are stored or released.
class LeaseTable {
 public:
  LeaseTable(Environment& environment, JobBoard& board, Roster& roster, Auditor& auditor)
      : environment_(environment),
        board_(board),
        roster_(roster),
        auditor_(auditor),
        next_id_(environment.RandomNumber()) {}

  // Sends the task, for a worker that can run it, and returns its lease. A build has no units.
  uint64_t Issue(WorkerSession& worker, LiveJob& job, Range range,
                 std::shared_ptr<const v1::Batch> task, bool is_audit);

  // Null unless this worker holds it.
  LeaseRecord* Find(const WorkerSession& worker, uint64_t id);
  std::optional<LeaseRecord> End(WorkerSession& worker, uint64_t id);
  // Makes those of an ended lease's units that are not stored available again.
  void Release(const LeaseRecord& lease);
  // Tells workers to abandon the job's tasks.
  void Revoke(LiveJob& job);

  absl::node_hash_map<uint64_t, LeaseRecord>& leases() { return leases_; }
  const absl::node_hash_map<uint64_t, LeaseRecord>& leases() const { return leases_; }
  size_t size() const { return leases_.size(); }

 private:
  static void FitToWorker(const WorkerSession& worker, const LiveJob& job, v1::FitTask& fit);
  // With the files that were built for the worker, in place of any source.
  static void AddEngine(const WorkerSession& worker, const LiveJob& job, uint32_t engine,
                        v1::Batch& batch);

  Environment& environment_;
  JobBoard& board_;
  Roster& roster_;
  Auditor& auditor_;
  absl::node_hash_map<uint64_t, LeaseRecord> leases_;
  uint64_t next_id_;
};

}  // namespace sumito
