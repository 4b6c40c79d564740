#include "coordinator/control/scheduler_thread.h"

#include <algorithm>
#include <ctime>
#include <filesystem>

#include "core/process/machine.h"

namespace sumito {
namespace {

// For posted work, between two turns.
constexpr std::chrono::milliseconds kInboxSlice{5};
constexpr size_t kJobThreads = 4;

}  // namespace

SchedulerThread::SchedulerThread(std::unique_ptr<Database> database, Uploads& uploads,
                                 DataDirectory directory, const std::string& program,
                                 const SchedulerOptions& options)
    : directory_(std::move(directory)),
      database_(std::move(database)),
      files_(std::filesystem::absolute(directory_.scratch())),
      local_workers_(program, directory_.path()),
      scheduler_(*this, *database_, uploads, files_, options),
      pools_{ThreadPool(std::max(1, UsableCores() - 1)), ThreadPool(kJobThreads),
             ThreadPool(kJobThreads)},
      thread_([this] { Run(); }) {}

SchedulerThread::~SchedulerThread() {
  Post([this] { stopping_ = true; });
  thread_.join();
  for (ThreadPool& pool : pools_) pool.Stop();
}

int64_t SchedulerThread::UnixSeconds() { return std::time(nullptr); }

void SchedulerThread::Post(std::function<void()> work) {
  const MutexLock lock(mutex_);
  inbox_.push_back(std::move(work));
  posted_.notify_one();
}

void SchedulerThread::Offload(Lane lane, std::function<void()> work, std::function<void()> then) {
  pools_[static_cast<size_t>(lane)].Post(
      [this, work = std::move(work), then = std::move(then)]() mutable {
        std::exchange(work, nullptr)();
        if (then) Post(std::move(then));
      });
}

absl::Status SchedulerThread::ReadStore(absl::FunctionRef<absl::Status(Database&)> read) {
  return directory_.Read(read);
}

bool SchedulerThread::Await(absl::FunctionRef<bool()> holds, std::chrono::milliseconds patience) {
  for (const Instant deadline = Now() + patience;;) {
    uint64_t seen = 0;
    if (Call([&] {
          seen = scheduler_.board().changes();
          return holds();
        })) {
      return true;
    }
    if (Now() >= deadline) return false;
    MutexLock lock(mutex_);
    if (changes_ <= seen) changed_.wait_until(lock, std::min(deadline, Now() + Scheduler::kTick));
  }
}

bool SchedulerThread::TakePosted(bool at_once, std::function<void()>& work) {
  MutexLock lock(mutex_);
  if (std::exchange(changes_, scheduler_.board().changes()) != scheduler_.board().changes())
    changed_.notify_all();
  if (!at_once && inbox_.empty()) posted_.wait_for(lock, Scheduler::kTick);
  if (inbox_.empty()) return false;
  work = std::move(inbox_.front());
  inbox_.pop_front();
  return true;
}

void SchedulerThread::Run() {
  std::function<void()> work;
  for (bool more = false; !stopping_;) {
    bool posted = TakePosted(more, work);
    const Instant start = Now();
    for (; posted; posted = Now() < start + kInboxSlice && TakePosted(/*at_once=*/true, work))
      std::exchange(work, nullptr)();
    more = scheduler_.Turn();
    more = local_workers_.Supervise(start) || more;
    longest_turn_seconds_ = std::max(longest_turn_seconds_, SecondsBetween(start, Now()));
  }
  local_workers_.Clear();
  scheduler_.Shutdown();
}

}  // namespace sumito
