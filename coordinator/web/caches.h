// What keeps many open pages from costing much more than one.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "core/process/mutex.h"
#include "core/status/status.h"

namespace sumito {

using Answer = absl::StatusOr<std::string>;

// Gives the same answer to everyone who asks the same thing within a moment. Thread-safe.
class RecentAnswers {
 public:
  Answer Get(const std::string& question, absl::FunctionRef<Answer()> work_out);
  // After a change, which whoever made it expects to see.
  void Forget();

 private:
  Mutex mutex_;
  std::chrono::steady_clock::time_point expiry_ ABSL_GUARDED_BY(mutex_);
  std::map<std::string, std::string> answers_ ABSL_GUARDED_BY(mutex_);
};

// A value that may take long to work out. That is done on another thread, only when it is
// wanted, and for at most a fiftieth of the time. Thread-safe; destruction waits for the thread.
template <typename Value>
class SlowValue {
 public:
  explicit SlowValue(std::function<Value()> work_out) : work_out_(std::move(work_out)) {}

  // Waits a moment for a fresh value, and otherwise gives the last, or null if there has been none.
  std::shared_ptr<const Value> Get() {
    const MutexLock lock(mutex_);
    Collect({});
    if (!coming_.valid() && (last_.value == nullptr || Clock::now() >= last_.expiry)) {
      coming_ = std::async(std::launch::async, [this] {
        const auto start = Clock::now();
        auto value = std::make_shared<const Value>(work_out_());
        return Result{std::move(value), Clock::now() + kRestPerWork * (Clock::now() - start)};
      });
      Collect(last_.value == nullptr ? kWaitForFirst : kWaitForFresh);
    }
    return last_.value;
  }

  bool IsWorking() {
    const MutexLock lock(mutex_);
    Collect({});
    return coming_.valid();
  }

 private:
  using Clock = std::chrono::steady_clock;

  static constexpr std::chrono::milliseconds kWaitForFresh{60};
  static constexpr std::chrono::milliseconds kWaitForFirst{800};
  static constexpr int kRestPerWork = 50;

  struct Result {
    std::shared_ptr<const Value> value;
    Clock::time_point expiry;
  };

  void Collect(std::chrono::milliseconds wait) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (coming_.valid() && coming_.wait_for(wait) == std::future_status::ready)
      last_ = coming_.get();
  }

  const std::function<Value()> work_out_;
  Mutex mutex_;
  Result last_ ABSL_GUARDED_BY(mutex_);
  std::future<Result> coming_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace sumito
