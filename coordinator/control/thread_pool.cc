#include "coordinator/control/thread_pool.h"

#include <utility>

namespace sumito {

void ThreadPool::Post(std::function<void()> work) {
  const MutexLock lock(mutex_);
  if (stopped_) return;
  queue_.push_back(std::move(work));
  if (idle_ < queue_.size() && threads_.size() < max_threads_)
    threads_.emplace_back([this] { Run(); });
  posted_.notify_one();
}

void ThreadPool::Stop() {
  std::vector<std::jthread> threads;
  const MutexLock lock(mutex_);
  stopped_ = true;
  threads.swap(threads_);
  posted_.notify_all();
}

void ThreadPool::Run() {
  for (;;) {
    std::function<void()> work;
    {
      MutexLock lock(mutex_);
      ++idle_;
      while (!stopped_ && queue_.empty()) posted_.wait(lock);
      --idle_;
      if (stopped_) return;
      work = std::move(queue_.front());
      queue_.pop_front();
    }
    work();
  }
}

}  // namespace sumito
