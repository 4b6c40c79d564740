// Deciding which worker plays which units, and taking back what is lost.
#pragma once

#include <cstdint>
#include <optional>
#include <set>

#include "absl/container/flat_hash_map.h"
#include "coordinator/checking/auditor.h"
#include "coordinator/running/job_board.h"
#include "coordinator/scheduling/roster.h"

namespace sumito {

struct LeaseRecord {
  uint64_t job = 0;
  Range range;
  WorkerSession* worker = nullptr;
  uint64_t audit = 0;  // Set if the units are being replayed for one.
  Clock::time_point issued;
  bool started = false;  // The worker said so, when asked to.
  bool copied = false;   // Another worker has been given the same units.
};

// For the scheduler's thread alone.
class Dispatcher {
 public:
  Dispatcher(JobBoard& board, Roster& roster, Auditor& auditor)
      : board_(board), roster_(roster), auditor_(auditor) {}

  // Gives a batch to every idle thread, and then one more to each to have ready.
  void Dispatch();
  // Gives idle workers copies of the batches that are long overdue.
  void ReissueOverdue();

  // A worker has joined, or may have room again.
  void Offer(WorkerSession& worker);
  void NoteStarted(const WorkerSession& worker, uint64_t lease);
  // Ends a lease that this worker holds. Its units stay claimed until the caller stores or releases
  // them.
  std::optional<LeaseRecord> EndLease(WorkerSession& worker, uint64_t lease);
  void NoteSpeed(WorkerSession& worker, LiveJob& job, uint64_t units, double seconds);
  // Makes a lease's units available again.
  void Release(const LeaseRecord& lease);

  // Takes back a departing worker's leases. If it `vanished`, one of them may have killed it.
  void Dismiss(WorkerSession& worker, bool vanished);
  // Tells workers to abandon the job's batches.
  void Revoke(LiveJob& job);

  static bool CanPlay(const WorkerSession& worker, const LiveJob& job);

 private:
  // Returns false if there is nothing that this worker could take.
  bool Serve(WorkerSession& worker, bool idle);
  uint64_t BatchSize(const WorkerSession& worker, LiveJob& job, bool idle) const;
  void Issue(WorkerSession& worker, LiveJob& job, Range range, uint64_t audit);
  void Blame(LiveJob& job, const LeaseRecord& lease);
  bool HasWork();

  JobBoard& board_;
  Roster& roster_;
  Auditor& auditor_;
  absl::flat_hash_map<uint64_t, LeaseRecord> leases_;
  // Workers with a thread that has nothing to do, and those that could only take a batch to have
  // ready.
  std::set<WorkerSession*> idle_;
  std::set<WorkerSession*> unstocked_;
  uint64_t next_lease_ = UniqueNumber();
};

}  // namespace sumito
