// The scheduler on a thread of its own, with the real clock, store and processes around it.
#pragma once

#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <memory>
#include <thread>

#include "coordinator/control/local_workers.h"
#include "coordinator/control/thread_pool.h"
#include "coordinator/scheduling/scheduler.h"
#include "coordinator/store/data_directory.h"
#include "core/process/mutex.h"

namespace sumito {

// Other threads reach the scheduler by posting work.
class SchedulerThread final : private Environment {
 public:
  // `program` is the sumito binary, for local workers.
  SchedulerThread(std::unique_ptr<Database> database, Uploads& uploads, DataDirectory directory,
                  const std::string& program, const SchedulerOptions& options);
  // Stores how far the jobs have got, and leaves them to be resumed.
  ~SchedulerThread() override;

  // Thread-safe, like Call(), Await(), files() and Now().
  void Post(std::function<void()> work);

  // Runs `work` on the scheduler's thread, and waits for its result.
  template <typename Work>
  auto Call(Work work) {
    auto task = std::make_shared<std::packaged_task<decltype(work())()>>(std::move(work));
    auto result = task->get_future();
    Post([task] { (*task)(); });
    return result.get();
  }

  // Runs `holds` there whenever there is news of a job, until it returns true or `patience` is
  // spent. Returns its last answer.
  bool Await(absl::FunctionRef<bool()> holds, std::chrono::milliseconds patience);

  const TaskFiles& files() const { return files_; }
  Instant Now() override { return std::chrono::steady_clock::now(); }

  // The rest is for work that runs on the scheduler's thread.
  Scheduler& scheduler() { return scheduler_; }
  LocalWorkers& local_workers() { return local_workers_; }
  // The longest that the thread has gone without looking at what was posted.
  double longest_turn_seconds() const { return longest_turn_seconds_; }

 private:
  int64_t UnixSeconds() override;
  uint64_t RandomNumber() override { return UniqueNumber(); }
  void Offload(Lane lane, std::function<void()> work, std::function<void()> then) override;
  absl::Status ReadStore(absl::FunctionRef<absl::Status(Database&)> read) override;
  const std::atomic<bool>& stopping() const override { return stopping_; }
  void FlushStoreLog() override { directory_.FlushLog(); }
  bool IsLocalWorker(const std::string& name) override { return local_workers_.Owns(name); }
  void ReplaceLocalWorker(const std::string& name) override { local_workers_.Replace(name); }
  void ProvideLocalWorker(const v1::Needs& needs) override { local_workers_.Provide(needs); }

  void Run();
  // Waits a tick for work, unless `at_once`. Returns false if there is none.
  bool TakePosted(bool at_once, std::function<void()>& work);

  const DataDirectory directory_;
  std::unique_ptr<Database> database_;
  TaskFiles files_;
  LocalWorkers local_workers_;
  std::atomic<bool> stopping_ = false;
  Scheduler scheduler_;
  double longest_turn_seconds_ = 0;

  Mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> inbox_ ABSL_GUARDED_BY(mutex_);
  uint64_t changes_ ABSL_GUARDED_BY(mutex_) = 0;
  std::array<ThreadPool, 3> pools_;  // By lane.
  std::thread thread_;
};

}  // namespace sumito
