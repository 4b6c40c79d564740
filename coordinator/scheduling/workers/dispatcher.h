// Deciding which worker gets which task.
#pragma once

#include <cstdint>

#include "coordinator/scheduling/workers/build_board.h"
#include "coordinator/scheduling/workers/lease_table.h"

namespace sumito {

class Dispatcher {
 public:
  Dispatcher(Environment& environment, JobBoard& board, Roster& roster, LeaseTable& leases,
             Auditor& auditor, BuildBoard& builds)
      : environment_(environment),
        board_(board),
        roster_(roster),
        leases_(leases),
        auditor_(auditor),
        builds_(builds) {}

  // Gives each fit to the worker that suits it best, a batch to every idle thread, and then one
  // more to each to have ready. Returns false if `deadline` came first.
  bool Dispatch(Instant deadline);
  // Gives idle workers copies of the batches that are long overdue.
  void ReissueOverdue();

 private:
  void DispatchLongTasks();
  WorkerSession* BestWorkerForFit(const LiveJob& job) const;
  bool DispatchBatches(const Roster::Workers& workers, bool idle, Instant deadline);
  // Returns false if there is nothing that this worker could take.
  bool Serve(WorkerSession& worker, bool idle);
  bool ServeAudit(WorkerSession& worker);
  // The first job in the queue that `wants`, and that has units to issue. It drops those without.
  static LiveJob* NextJob(JobQueue& queue, absl::FunctionRef<bool(LiveJob&)> wants);
  void IssueUnits(WorkerSession& worker, LiveJob& job, Range range);

  Environment& environment_;
  JobBoard& board_;
  Roster& roster_;
  LeaseTable& leases_;
  Auditor& auditor_;
  BuildBoard& builds_;
  bool unfinished_ = false;
  uint64_t last_fitter_ = 0;  // The instance that has the last fit's data in its cache.
};

}  // namespace sumito
