#include "coordinator/web/caches.h"

namespace sumito {
namespace {

constexpr std::chrono::milliseconds kRecent{500};
constexpr size_t kMaxRecentAnswers = 256;
constexpr std::chrono::milliseconds kWaitForFresh{60};
constexpr int kRestPerWork = 50;

}  // namespace

Answer RecentAnswers::Get(const std::string& question, absl::FunctionRef<Answer()> work_out) {
  MutexLock lock(mutex_);
  if (const auto now = std::chrono::steady_clock::now(); now >= expiry_) {
    answers_.clear();
    expiry_ = now + kRecent;
  }
  if (const auto found = answers_.find(question); found != answers_.end()) return found->second;
  const auto period = expiry_;
  lock.unlock();
  Answer answer = work_out();
  lock.lock();
  if (answer.ok() && period == expiry_ && answers_.size() < kMaxRecentAnswers)
    answers_[question] = *answer;
  return answer;
}

void RecentAnswers::Forget() {
  const MutexLock lock(mutex_);
  expiry_ = {};
}

void SlowAnswer::Begin() {
  coming_ = std::async(std::launch::async, [this] {
    const auto start = std::chrono::steady_clock::now();
    Answer answer = work_out_();
    const auto end = std::chrono::steady_clock::now();
    return Result{std::move(answer), end + kRestPerWork * (end - start)};
  });
}

std::optional<Answer> SlowAnswer::Get() {
  const MutexLock lock(mutex_);
  const auto collect = [&](std::chrono::milliseconds wait) {
    if (coming_.valid() && coming_.wait_for(wait) == std::future_status::ready)
      last_ = coming_.get();
  };
  collect({});
  if (!coming_.valid() && (!last_ || std::chrono::steady_clock::now() >= last_->expiry)) {
    Begin();
    collect(kWaitForFresh);
  }
  return last_ ? std::optional<Answer>(last_->answer) : std::nullopt;
}

}  // namespace sumito
