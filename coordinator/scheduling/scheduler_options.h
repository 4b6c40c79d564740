// What a user may set of the scheduler, and the defaults.
#pragma once

#include <chrono>

namespace sumito {

struct SchedulerOptions {
  // A worker that is silent for this long loses its leases.
  std::chrono::milliseconds lease{30'000};
  // Of the batches of a reproducible job, which another worker then replays.
  double audit_share = 0.0025;
};

}  // namespace sumito
