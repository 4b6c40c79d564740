// Fixed searches whose node counts pin the search's behaviour.
#pragma once

#include <cstdint>

#include "core/search/options.h"
#include "core/simd/level.h"
#include "eval/models/weights.h"

namespace sumito {

struct BenchResult {
  uint64_t nodes = 0;
  uint64_t choices = 0;  // A hash of every move and score.
  double seconds = 0;
};

// Searches `positions` positions, from all stages of seeded games, to `depth`.
BenchResult RunBench(const SharedWeights& weights, SimdLevel level, int depth, int positions);
// The same with other options than the stock ones.
BenchResult RunBench(const SharedWeights& weights, const SearchOptions& options, SimdLevel level,
                     int depth, int positions);

// The nodes that `material` searches in every game. kSearchRevision rises when this changes.
uint64_t SearchSignature(SimdLevel level);

// Takes a few milliseconds. A worker whose answer differs from the coordinator's plays other games.
uint64_t QuickSignature(SimdLevel level);

// The `material` engine's speed at Ataxx on this thread, by which clocks can be scaled.
uint64_t MeasureNodesPerSecond(SimdLevel level);

}  // namespace sumito
