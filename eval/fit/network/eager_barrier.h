// A barrier for threads that meet thousands of times a second.
#pragma once

#include <atomic>
#include <barrier>
#include <chrono>
#include <cstddef>
#include <thread>
#include <utility>

namespace sumito {

// Waking a thread can take a tenth as long as its work between two meetings, so one that comes
// early stays awake for a while. It yields meanwhile, in case the others need its core.
class EagerBarrier {
 public:
  explicit EagerBarrier(size_t threads)
      : threads_(threads), barrier_(static_cast<std::ptrdiff_t>(threads)) {}

  void ArriveAndWait() {
    constexpr std::chrono::microseconds kAwake{500};
    const size_t everyone = (arrivals_++ / threads_ + 1) * threads_;
    auto token = barrier_.arrive();
    const auto deadline = std::chrono::steady_clock::now() + kAwake;
    while (arrivals_ < everyone && std::chrono::steady_clock::now() < deadline)
      std::this_thread::yield();
    barrier_.wait(std::move(token));
  }

 private:
  size_t threads_;
  std::barrier<> barrier_;
  std::atomic<size_t> arrivals_ = 0;
};

}  // namespace sumito
