// A coordinator's changing state, and the one writer of its store.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/scheduling/job_waits.h"
#include "coordinator/scheduling/jobs/job_advancer.h"
#include "coordinator/scheduling/results/intake.h"
#include "coordinator/scheduling/scheduler_options.h"
#include "coordinator/scheduling/workers/crash_watch.h"
#include "coordinator/scheduling/workers/dispatcher.h"

namespace sumito {

// For one thread at a time, which calls Turn() after every few events and at least once a tick. It
// has no thread, clock or connection of its own, and so runs in a simulation as it does in earnest.
class Scheduler {
 public:
  static constexpr std::chrono::milliseconds kTick{250};

  Scheduler(Environment& environment, Database& database, Uploads& uploads, TaskFiles& files,
            const SchedulerOptions& options);

  // Stores the results that have been checked, lets the jobs advance and issues new tasks, each for
  // a bounded time. Returns whether there is more to do at once.
  bool Turn();
  // Stores how far the jobs have got, and leaves them to be resumed.
  void Shutdown();

  void OnOpened(const std::shared_ptr<WorkerLink>& link);
  void OnMessage(const std::shared_ptr<WorkerLink>& link, v1::WorkerMessage message);
  void OnClosed(const std::shared_ptr<WorkerLink>& link);

  void Expel(absl::FunctionRef<bool(const WorkerSession&)> unwanted, const absl::Status& status);
  absl::Status Readmit(const std::string& worker);
  // As JobLifecycle::Change(), and sees to the garbage that it leaves.
  absl::Status Change(const v1::ChangeJobRequest& request);

  JobLifecycle& lifecycle() { return lifecycle_; }
  JobSaver& saver() { return saver_; }
  // With why it waits, if it does. Unless `afresh`, its figures are those last worked out.
  v1::JobStatus Describe(LiveJob& job, bool afresh = true);

  Database& database() { return database_; }
  const JobBoard& board() const { return board_; }
  const Roster& roster() const { return roster_; }
  const Intake& intake() const { return intake_; }
  const LeaseTable& leases() const { return leases_; }
  // Set while the store cannot be written.
  const absl::Status& storage_error() const { return storage_error_; }
  // Whether not even a job that is stopped or deleted can be stored. On a full disk it still can.
  bool is_stuck() const { return stuck_; }

 private:
  void Tick();
  absl::Status Persist();
  // After a write that failed on damage, sets aside what it was for, so that the rest can go on.
  // Returns false if that is not known.
  bool SetAside(uint64_t subject, const absl::Status& damage);
  // Stops and removes jobs on a full disk. Returns whether there is more to do.
  absl::StatusOr<bool> MakeRoom();
  void Greet(const std::shared_ptr<WorkerLink>& link, const v1::WorkerMessage& message);
  void NoteProgress(const WorkerSession& worker, const v1::TaskProgress& progress);
  void Drop(WorkerSession& worker, const absl::Status& status, bool vanished);
  absl::Status Quarantine(const std::string& worker, const std::string& reason);

  const SchedulerOptions options_;
  Environment& environment_;
  Database& database_;
  Uploads& uploads_;
  TaskFiles& files_;
  JobBoard board_;
  Roster roster_;
  Auditor auditor_;
  LeaseTable leases_;
  CrashWatch crash_watch_;
  BuildBoard builds_;
  Dispatcher dispatcher_;
  JobLifecycle lifecycle_;
  JobSaver saver_;
  JobAdvancer advancer_;
  Intake intake_;
  JobWaits waits_;

  std::map<std::shared_ptr<WorkerLink>, Instant> unintroduced_;
  std::vector<std::shared_ptr<WorkerLink>> held_back_;  // Not read from while the store is failing.
  absl::Status storage_error_;
  bool stuck_ = false;
  bool making_room_ = false;
  Instant last_tick_;
  Instant last_save_;
  Instant retry_storage_at_;
};

}  // namespace sumito
