// Threads that run posted work in order, and are started only as the work calls for them.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>
#include <vector>

#include "core/process/mutex.h"

namespace sumito {

// Thread-safe.
class ThreadPool {
 public:
  explicit ThreadPool(size_t max_threads) : max_threads_(max_threads) {}
  ~ThreadPool() { Stop(); }

  void Post(std::function<void()> work);
  // Waits for the work that has begun. The rest, and any that is posted later, is dropped.
  void Stop();

 private:
  void Run();

  const size_t max_threads_;
  Mutex mutex_;
  std::condition_variable posted_;
  std::deque<std::function<void()>> queue_ ABSL_GUARDED_BY(mutex_);
  std::vector<std::jthread> threads_ ABSL_GUARDED_BY(mutex_);
  size_t idle_ ABSL_GUARDED_BY(mutex_) = 0;
  bool stopped_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace sumito
