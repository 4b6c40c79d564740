// Why a running job is not moving, or not as fast as the cluster could take it.
#pragma once

#include <string>

#include "coordinator/scheduling/jobs/job_board.h"
#include "coordinator/scheduling/results/auditor.h"
#include "coordinator/scheduling/workers/roster.h"

namespace sumito {

class JobWaits {
 public:
  JobWaits(Environment& environment, JobBoard& board, const Roster& roster, const Auditor& auditor)
      : environment_(environment), board_(board), roster_(roster), auditor_(auditor) {}

  // Finds the jobs that no attached worker can run, and asks for a local one that can.
  void CheckWorkers(LiveJob& job);
  // That for every job, and notes which leave threads idle. For a few times a second.
  void Tick();

  // Adds `waiting`, `queued` and any warning to the job's description.
  void Explain(const LiveJob& job, v1::JobStatus& status) const;

 private:
  // Of the job or, if it has none, of its steps.
  std::string ReasonToWait(const LiveJob& job) const;

  Environment& environment_;
  JobBoard& board_;
  const Roster& roster_;
  const Auditor& auditor_;
};

}  // namespace sumito
