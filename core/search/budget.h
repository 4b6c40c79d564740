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
  bool Spend() { return ++nodes_ >= next_check_ && Check(); }

  // Whether to start another depth after `depth`. `steady` is how many depths in a row have chosen
  // the same move. Nothing stops a search until this has been asked once.
  bool AllowsDepthAfter(int depth, int steady);

  uint64_t nodes() const { return nodes_; }
  bool exhausted() const { return exhausted_; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr uint64_t kNever = ~uint64_t{0};

  bool Check();

  uint64_t nodes_ = 0;
  uint64_t next_check_ = kNever;
  uint64_t max_nodes_ = kNever;
  int max_depth_ = 0;
  bool exhausted_ = false;
  const std::atomic<bool>* stop_ = nullptr;
  Clock::time_point start_;
  Clock::duration aim_{};      // Zero without a clock.
  Clock::duration longest_{};  // Zero without a time limit.
};

}  // namespace sumito
