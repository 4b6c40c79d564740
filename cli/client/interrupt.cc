#include "cli/client/interrupt.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <ctime>

#include "cli/parsing/command.h"

namespace sumito {
namespace {

std::atomic<int64_t> interrupted_at_ms = 0;

// Readable from the first signal on, since nothing reads it.
int InterruptEvent() {
  static const int kEvent = eventfd(0, EFD_CLOEXEC);
  return kEvent;
}

// `timeout` and job schedulers signal both a process and its group, which is one request and not
// two.
void OnInterrupt(int /*signal*/) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const int64_t now_ms = 1 + now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  if (int64_t first = 0;
      !interrupted_at_ms.compare_exchange_strong(first, now_ms) && now_ms - first > 200)
    _exit(kExitInterrupted);
  eventfd_write(InterruptEvent(), 1);
}

}  // namespace

void CatchInterrupts() {
  InterruptEvent();  // A handler may not be the one to make it.
  std::signal(SIGINT, OnInterrupt);
  std::signal(SIGTERM, OnInterrupt);
}

bool WasInterrupted() { return interrupted_at_ms != 0; }

InterruptWatch::InterruptWatch(std::function<void()> action)
    : ended_(eventfd(0, EFD_CLOEXEC)), thread_([this, action = std::move(action)] {
        std::array<pollfd, 2> events = {{{InterruptEvent(), POLLIN, 0}, {ended_.get(), POLLIN, 0}}};
        while (poll(events.data(), events.size(), -1) < 0 && errno == EINTR) {
        }
        if (WasInterrupted()) action();
      }) {}

InterruptWatch::~InterruptWatch() { eventfd_write(ended_.get(), 1); }

}  // namespace sumito
