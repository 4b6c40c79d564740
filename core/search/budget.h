// When a search must stop.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

#include "core/search/searcher.h"

namespace sumito {

class SearchBudget {
 public:
  SearchBudget() = default;
  SearchBudget(const SearchLimits& limits, const SearchOptions& options,
               const std::atomic<bool>* stop);

  // Counts a node. Returns true if the search must unwind now.
  bool Spend() { return ++nodes_ >= next_check_ && CheckLimits(); }

  // Whether to start another depth after `depth`. `stable_depths` is how many depths in a row have
  // chosen the same move. Nothing stops a search until this has been asked once.
  bool AllowsDepthAfter(int depth, int stable_depths);

  uint64_t nodes() const { return nodes_; }
  bool exhausted() const { return exhausted_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr uint64_t kNoLimit = ~uint64_t{0};

  bool CheckLimits();

  uint64_t nodes_ = 0;
  uint64_t next_check_ = kNoLimit;
  uint64_t max_nodes_ = kNoLimit;
  int max_depth_ = 0;
  bool exhausted_ = false;
  const std::atomic<bool>* stop_ = nullptr;
  Clock::time_point start_;
  Clock::duration soft_limit_{};  // Zero without a clock.
  Clock::duration hard_limit_{};  // Zero without a time limit.
};

}  // namespace sumito
