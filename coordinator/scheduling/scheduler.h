// The one thread that owns a coordinator's changing state and writes its store.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "coordinator/scheduling/intake.h"
#include "coordinator/scheduling/local_workers.h"

namespace sumito {

struct SchedulerOptions {
  // The sumito binary, for local workers and fits.
  std::string program = "/proc/self/exe";
  // A worker that is silent for this long loses its leases.
  std::chrono::milliseconds lease{30'000};
  double audit_share = 0.01;
};

// Other threads reach the state by posting work. Each turn runs all that has been posted, commits
// the results among it together, lets the jobs advance, and issues new batches.
class Scheduler {
 public:
  Scheduler(std::unique_ptr<Database> database, Uploads& uploads, const DataDirectory& directory,
            const SchedulerOptions& options);
  // Stores how far the jobs have got, and leaves them to be resumed.
  ~Scheduler();

  // Thread-safe, like Call() and AwaitChange().
  void Post(std::function<void()> work);

  // Runs `work` on the scheduler's thread, and waits for its result.
  template <typename Work>
  auto Call(Work work) {
    auto task = std::make_shared<std::packaged_task<decltype(work())()>>(std::move(work));
    auto result = task->get_future();
    Post([task] { (*task)(); });
    return result.get();
  }

  // Waits until a job has started or stopped since board().changes() was `seen`, or for `patience`.
  void AwaitChange(uint64_t seen, std::chrono::milliseconds patience);

  // The rest is for work that runs on the scheduler's thread.
  void OnOpened(const std::shared_ptr<WorkerLink>& link);
  void OnMessage(const std::shared_ptr<WorkerLink>& link, v1::WorkerMessage message);
  void OnClosed(const std::shared_ptr<WorkerLink>& link);
  void Expel(absl::FunctionRef<bool(const WorkerSession&)> unwanted, const absl::Status& status);
  absl::Status Readmit(const std::string& worker);

  Database& database() { return *database_; }
  JobBoard& board() { return board_; }
  const Roster& roster() const { return roster_; }
  const Intake& intake() const { return intake_; }
  LocalWorkers& local_workers() { return local_workers_; }
  // Set while the store cannot be written.
  const absl::Status& storage_error() const { return storage_error_; }

 private:
  void Run();
  void Turn();
  void Tick();
  absl::Status Persist(bool checkpoint);
  void Greet(const std::shared_ptr<WorkerLink>& link, const v1::WorkerMessage& message);
  void Drop(WorkerSession& worker, const absl::Status& status, bool vanished);
  absl::Status Quarantine(const std::string& worker, const std::string& reason);
  bool IsHeld(LiveJob& job);
  void ExplainWaits();

  const SchedulerOptions options_;
  std::unique_ptr<Database> database_;
  Uploads& uploads_;
  JobBoard board_;
  Roster roster_;
  Auditor auditor_;
  Dispatcher dispatcher_;
  Intake intake_;
  LocalWorkers local_workers_;
  std::map<std::shared_ptr<WorkerLink>, Clock::time_point> unintroduced_;
  std::vector<std::shared_ptr<WorkerLink>> held_back_;  // Not read from while the store is failing.
  absl::Status storage_error_;
  Clock::time_point last_tick_ = Clock::now();
  Clock::time_point last_checkpoint_ = Clock::now();
  Clock::time_point retry_storage_at_;

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable changed_;
  std::vector<std::function<void()>> inbox_ ABSL_GUARDED_BY(mutex_);
  uint64_t changes_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::thread thread_;
};

}  // namespace sumito
