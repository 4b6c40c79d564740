// What keeps many open pages from costing much more than one.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <map>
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

// An answer that may take long to work out. That is done on another thread, only when it is
// wanted, and for at most a fiftieth of the time. Thread-safe; destruction waits for the thread.
class SlowAnswer {
 public:
  explicit SlowAnswer(std::function<Answer()> work_out) : work_out_(std::move(work_out)) {}

  // Waits a moment for a fresh answer, and otherwise gives the last, if there has been one.
  std::optional<Answer> Get();

 private:
  struct Result {
    Answer answer;
    std::chrono::steady_clock::time_point expiry;
  };

  void Begin() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const std::function<Answer()> work_out_;
  Mutex mutex_;
  std::optional<Result> last_ ABSL_GUARDED_BY(mutex_);
  std::future<Result> coming_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace sumito
