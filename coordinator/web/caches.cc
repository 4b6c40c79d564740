#include "coordinator/web/caches.h"

namespace sumito {
namespace {

constexpr std::chrono::milliseconds kRecent{500};
constexpr size_t kMaxRecentAnswers = 256;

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

}  // namespace sumito
