// Where a game, a model and a SIMD level are chosen, once, for a search.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/search/searcher.h"
#include "core/simd/level.h"
#include "eval/models/weights.h"

namespace sumito {

std::unique_ptr<Searcher> MakeSearcher(const SharedWeights& weights, SimdLevel level);

// The static evaluation of each view, for its own side.
std::vector<int> EvaluateViews(const SharedWeights& weights, std::span<const View> views,
                               SimdLevel level);

}  // namespace sumito
