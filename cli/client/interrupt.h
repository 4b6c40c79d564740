// Ctrl-C and SIGTERM, for commands that have something to do before they end.
#pragma once

#include <functional>
#include <thread>

#include "core/files/descriptor.h"

namespace sumito {

// From now on the first signal only sets a flag. A second ends the process at once.
void CatchInterrupts();
bool WasInterrupted();

// While it exists, the first signal runs `action` on a thread of its own, even if it came earlier.
// That thread sleeps until then, and so takes nothing from the games.
class InterruptWatch {
 public:
  explicit InterruptWatch(std::function<void()> action);
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;
  ~InterruptWatch();

 private:
  Descriptor ended_;
  std::jthread thread_;
};

}  // namespace sumito
