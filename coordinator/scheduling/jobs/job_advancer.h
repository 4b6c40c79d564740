// Moving each job on: folding its results, planning its steps, and ending it.
#pragma once

#include <cstdint>
#include <set>

#include "coordinator/scheduling/jobs/job_lifecycle.h"
#include "coordinator/scheduling/jobs/job_saver.h"
#include "coordinator/scheduling/workers/roster.h"

namespace sumito {

class JobAdvancer {
 public:
  JobAdvancer(Environment& environment, JobBoard& board, JobLifecycle& lifecycle, JobSaver& saver,
              const Roster& roster, const Auditor& auditor)
      : environment_(environment),
        board_(board),
        lifecycle_(lifecycle),
        saver_(saver),
        roster_(roster),
        auditor_(auditor) {}

  // Gives each job that is awake one step. Those not reached by `deadline` stay awake.
  absl::Status Advance(Instant deadline);

 private:
  absl::Status AdvanceJob(LiveJob& job, Instant deadline);
  void NoteEndedSteps(LiveJob& job);
  void Fold(LiveJob& job, Instant deadline);
  void PlanSteps(LiveJob& job);
  absl::Status CarryOutPlan(LiveJob& job);
  bool AwaitsAudits(const LiveJob& job) const;

  Environment& environment_;
  JobBoard& board_;
  JobLifecycle& lifecycle_;
  JobSaver& saver_;
  const Roster& roster_;
  const Auditor& auditor_;
  std::set<uint64_t> awaiting_audits_;
  uint64_t last_advanced_ = 0;
};

}  // namespace sumito
