// How many units a worker gets at once.
#pragma once

#include <cstdint>

#include "coordinator/scheduling/jobs/live_job.h"
#include "coordinator/scheduling/workers/roster.h"

namespace sumito {

// A batch aims to last this long.
inline constexpr double kBatchSeconds = 0.25;

// For a job whose next unit is `first`, in a cluster that can play `places` of its units at once.
// Unless the worker is `idle` the batch would wait behind another, and 0 says that it should not.
uint64_t BatchSize(const WorkerSession& worker, const LiveJob& job, uint64_t first, uint64_t places,
                   bool idle);

// Learns from a batch that has come back.
void NoteSpeed(const WorkerSession& worker, LiveJob& job, uint64_t units, double seconds);

}  // namespace sumito
