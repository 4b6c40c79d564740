#include "core/search/budget.h"

#include <algorithm>

namespace sumito {

SearchBudget::SearchBudget(const SearchLimits& limits, const SearchOptions& options,
                           const std::atomic<bool>* stop)
    : max_nodes_(limits.nodes > 0 ? limits.nodes : kNoLimit),
      max_depth_(std::min(limits.depth > 0 ? limits.depth : kMaxPly, kMaxPly - 10)),
      stop_(stop) {
  using std::chrono::microseconds;
  if (limits.movetime_ms > 0) hard_limit_ = microseconds(limits.movetime_ms * 1000);
  if (limits.clock_ms > 0) {
    const int64_t usable_us =
        std::max<int64_t>(1, (limits.clock_ms - options.move_overhead) * 1000);
    const int64_t soft_us = 1 + usable_us * options.time_share / 1000 + limits.increment_ms * 500;
    const microseconds hard_limit(1 +
                                  std::min(soft_us * options.time_stretch / 100, usable_us / 2));
    soft_limit_ = microseconds(soft_us);
    if (limits.movetime_ms == 0 || hard_limit < hard_limit_) hard_limit_ = hard_limit;
  }
  if (hard_limit_.count() > 0) start_ = Clock::now();
}

bool SearchBudget::CheckLimits() {
  exhausted_ = exhausted_ || nodes_ >= max_nodes_ ||
               (stop_ != nullptr && stop_->load(std::memory_order_relaxed)) ||
               (hard_limit_.count() > 0 && Clock::now() - start_ >= hard_limit_);
  next_check_ = exhausted_ ? 0 : std::min(max_nodes_, nodes_ + 512);
  return exhausted_;
}

bool SearchBudget::AllowsDepthAfter(int depth, int stable_depths) {
  if (depth >= max_depth_ || CheckLimits()) return false;
  // From 140% of the soft limit when the move has just changed, down to 60%.
  return soft_limit_.count() == 0 ||
         Clock::now() - start_ < soft_limit_ * (14 - std::min(stable_depths, 8)) / 10;
}

}  // namespace sumito
