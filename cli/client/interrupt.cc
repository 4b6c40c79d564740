#include "cli/client/interrupt.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

#include "cli/parsing/command.h"

namespace sumito {
namespace {

std::atomic<int64_t> interrupted_at_ms = 0;

// `timeout` and job schedulers signal both a process and its group, which is one request and not
// two.
void OnInterrupt(int /*signal*/) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const int64_t now_ms = 1 + now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  if (int64_t first = 0;
      !interrupted_at_ms.compare_exchange_strong(first, now_ms) && now_ms - first > 200)
    _exit(kExitInterrupted);
}

}  // namespace

void CatchInterrupts() {
  std::signal(SIGINT, OnInterrupt);
  std::signal(SIGTERM, OnInterrupt);
}

bool WasInterrupted() { return interrupted_at_ms != 0; }

}  // namespace sumito
