// A priority queue that may be larger than memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

#include "coordinator/jobs/paging/paged_array.h"

namespace sumito {

// It gives the least first. New values wait in memory, and go to the cache in sorted runs, which
// are read from front to back. So filling it and then emptying it is an external merge sort.
template <typename T>
class PagedQueue {
 public:
  explicit PagedQueue(PageCache& cache)
      : most_(std::max<size_t>(16, cache.working_bytes() / sizeof(T) / 2)), spilled_(cache) {}

  bool empty() const { return fresh_.empty() && runs_.empty(); }

  void Push(const T& value) {
    if (fresh_.size() == most_) Spill();
    fresh_.push_back(value);
    if (is_heap_) std::push_heap(fresh_.begin(), fresh_.end(), Later());
  }

  const T& Least() { return IsFreshLeast() ? fresh_.front() : runs_.top().head; }

  T Pop() {
    if (IsFreshLeast()) {
      std::pop_heap(fresh_.begin(), fresh_.end(), Later());
      const T value = fresh_.back();
      fresh_.pop_back();
      return value;
    }
    const Run run = runs_.top();
    runs_.pop();
    if (run.next < run.end) runs_.push({spilled_[run.next], run.next + 1, run.end});
    return run.head;
  }

 private:
  struct Run {
    T head;
    size_t next;
    size_t end;
  };
  struct Later {
    bool operator()(const T& a, const T& b) const { return b < a; }
    bool operator()(const Run& a, const Run& b) const { return b.head < a.head; }
  };

  // Sorting what came before the first look is faster than keeping it as a heap.
  bool IsFreshLeast() {
    if (!std::exchange(is_heap_, true) && !fresh_.empty()) Spill();
    return runs_.empty() || (!fresh_.empty() && fresh_.front() < runs_.top().head);
  }

  void Spill() {
    std::sort(fresh_.begin(), fresh_.end());
    const size_t first = spilled_.size();
    for (const T& value : fresh_) spilled_.Append(value);
    runs_.push({fresh_.front(), first + 1, spilled_.size()});
    fresh_.clear();
  }

  size_t most_;
  std::vector<T> fresh_;
  bool is_heap_ = false;
  PagedArray<T> spilled_;
  std::priority_queue<Run, std::vector<Run>, Later> runs_;
};

}  // namespace sumito
