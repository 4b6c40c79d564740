// What a task needs against what a worker has.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "coordinator/scheduling/jobs/live_job.h"
#include "coordinator/scheduling/workers/roster.h"

namespace sumito {

// How many of the worker's threads one of the job's tasks takes, or 0 if it cannot have one. A game
// that needs more than one thread's share of the memory takes more threads.
uint32_t SlotsFor(const WorkerSession& worker, const LiveJob& job);

// And how many a build takes. Few compile faster with more.
inline uint32_t BuildSlots(const WorkerSession& worker) { return std::min(worker.threads(), 8U); }

// How many threads a fit could use on this worker, and whether it has the memory.
uint32_t FitThreadsOf(const v1::Hello& worker, const v1::Needs& needs);
bool HasMemoryForFit(const v1::Hello& worker, const v1::Needs& needs);

// "a worker with 4 threads", or whatever else none of the roster's has.
std::string DescribeMissingWorker(const Roster& roster, const v1::Needs& needs);

}  // namespace sumito
