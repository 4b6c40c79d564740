// Putting jobs on the board and taking them off: submitting, resuming, pausing and deleting.
#pragma once

#include <cstdint>
#include <string>

#include "coordinator/catalog/jobs/submission.h"
#include "coordinator/scheduling/jobs/job_board.h"
#include "coordinator/scheduling/results/auditor.h"
#include "coordinator/scheduling/workers/lease_table.h"

namespace sumito {

// A change that cannot be stored does not happen. Nothing here waits: a job that is told to stop
// leaves the board a little later, once it has been saved.
class JobLifecycle {
 public:
  JobLifecycle(Environment& environment, Database& database, const Uploads& uploads,
               TaskFiles& files, JobBoard& board, LeaseTable& leases, Auditor& auditor)
      : environment_(environment),
        database_(database),
        uploads_(uploads),
        files_(files),
        board_(board),
        leases_(leases),
        auditor_(auditor) {}

  // For a spec from ResolveSubmission(). Returns the job's id.
  absl::StatusOr<uint64_t> Submit(v1::JobSpec spec, const std::string& request_id);
  // For a submission that was stored before: runs its job, if that was interrupted.
  absl::Status TakeUp(uint64_t id);
  // Aborted if the job is on its way off the board, and the change must wait for that.
  absl::Status Change(const v1::ChangeJobRequest& request);
  // Resumes the jobs that an earlier coordinator left running.
  void ResumeInterrupted();

  // Stores the steps and engines of the job's plan, and starts the steps.
  absl::Status StartSteps(LiveJob& job, const StepPlan& plan);
  // Has the job and its steps leave the board. Steps of a job that is not cancelled are paused.
  void Stop(LiveJob& job, LiveJob::Ending ending);
  void Fail(LiveJob& job, const absl::Status& failure) { Stop(job, {v1::FAILED, failure}); }
  // Takes a job that is ending, and its steps, off the board without their checkpoints and trees,
  // for when those cannot be written. Only the statuses are stored, in the disk's reserve if need
  // be. If not even that works, the job stays, unless `regardless`.
  absl::Status Abandon(LiveJob& job, bool regardless);
  // For a job whose last status has been stored.
  void Finish(LiveJob& job);
  // Folds the job again, after units have been taken out of its log.
  void Reload(LiveJob& job, const StoredJob& stored);

  // In a transaction.
  void RegisterEngines(uint64_t job, const std::vector<v1::NamedEngine>& engines);

 private:
  absl::Status Resume(uint64_t id);
  absl::Status SetPriority(StoredJob stored, int32_t priority);
  // For a job that is not on the board.
  absl::Status StopStored(const StoredJob& stored, v1::JobState state);
  // Changes the state of a job and of its unfinished steps, in a transaction, and lists them.
  absl::Status SetStates(uint64_t id, v1::JobState state, std::vector<StoredJob>& changed);
  void ListFamily(LiveJob& job, std::vector<LiveJob*>& steps_first);
  void Load(LiveJob& job);
  NewJob MakeNewJob(v1::JobSpec spec);

  Environment& environment_;
  Database& database_;
  const Uploads& uploads_;
  TaskFiles& files_;
  JobBoard& board_;
  LeaseTable& leases_;
  Auditor& auditor_;
};

}  // namespace sumito
