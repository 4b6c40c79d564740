#include "eval/engines/searchers.h"

#include "core/games/game_types.h"
#include "core/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eval/engines/searchers.cc"
#include "hwy/foreach_target.h"
// Only after foreach_target.h:
#include "core/search/search-inl.h"
#include "eval/models/evaluator-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {
namespace {

template <typename G>
std::unique_ptr<Searcher> NewSearcher(std::type_identity<G> /*game*/,
                                      const SharedWeights& weights) {
  return std::make_unique<AlphaBeta<G, Evaluator<G>>>(weights);
}

template <typename G>
std::vector<int> EvaluateEach(std::type_identity<G> /*game*/, const SharedWeights& weights,
                              std::span<const View> views) {
  const auto evaluator = std::make_unique<Evaluator<G>>(weights);
  std::vector<int> scores(views.size());
  for (size_t i = 0; i < views.size(); ++i)
    scores[i] = evaluator->Evaluate(views[i], static_cast<int>(i % kMaxPly));
  return scores;
}

}  // namespace
}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sumito {

std::unique_ptr<Searcher> MakeSearcher(const SharedWeights& weights, SimdLevel level) {
  return WithGame(*weights->rules, [&]<typename G>(std::type_identity<G> game) {
    // On the hexagon, what the search gains from AVX-512 comes from the later byte instructions.
    if constexpr (G::Board::kHexagonal) {
      return SUMITO_AT_MAIN_LEVEL(level, NewSearcher<G>)(game, weights);
    } else {
      return SUMITO_AT_LEVEL(level, NewSearcher<G>)(game, weights);
    }
  });
}

std::vector<int> EvaluateViews(const SharedWeights& weights, std::span<const View> views,
                               SimdLevel level) {
  return WithGame(*weights->rules, [&]<typename G>(std::type_identity<G> game) {
    return SUMITO_AT_LEVEL(level, EvaluateEach<G>)(game, weights, views);
  });
}

}  // namespace sumito
#endif
