// Playing the units of a batch, on one thread and with no network.
#pragma once

#include <atomic>

#include "sumito/v1/worker.pb.h"
#include "worker/players/player_pool.h"

namespace sumito {

// Under node and depth limits, each unit's result depends only on the batch's seed and the unit.
// `abort` abandons the batch; `wind_down` ends it after the unit in hand, which is left out if
// an engine failed in it. A problem is reported in
// the result's `error`.
v1::BatchResult RunBatch(const v1::Batch& batch, PlayerPool& players,
                         const std::atomic<bool>& abort, const std::atomic<bool>& wind_down);
// The same, into an empty result, which may be on an arena.
void RunBatchInto(const v1::Batch& batch, PlayerPool& players, const std::atomic<bool>& abort,
                  const std::atomic<bool>& wind_down, v1::BatchResult& result);

}  // namespace sumito
