// Evaluation by any model.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_EVAL_MODELS_EVALUATOR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_EVAL_MODELS_EVALUATOR_INL_H_
#undef SUMITO_EVAL_MODELS_EVALUATOR_INL_H_
#else
#define SUMITO_EVAL_MODELS_EVALUATOR_INL_H_
#endif

#include <array>
#include <cstdint>
#include <utility>

#include "core/games/game.h"
#include "core/simd/lanes-inl.h"
#include "eval/models/network-inl.h"
#include "eval/models/patterns-inl.h"
#include "eval/models/policy-inl.h"
#include "eval/models/score_cache.h"
#include "eval/models/weights.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

// The model is a well-predicted branch rather than a template argument, so that the search is
// compiled once for each game and level instead of four times.
template <Game G>
class Evaluator {
 public:
  explicit Evaluator(SharedWeights weights)
      : weights_(std::move(weights)),
        model_(weights_->model),
        table_(weights_->table.data()),
        patterns_(*weights_),
        network_(*weights_),
        policy_(*weights_) {}

  const Policy<G>& policy() const
    requires CanHavePolicy<G>
  {
    return policy_;
  }

  HWY_INLINE int Evaluate(const View& view, int ply) {
    if (model_ == Weights::Model::kMaterial) return G::MaterialScore(view);
    return cache_.Get(view, [&]() HWY_ATTR {
      if (model_ == Weights::Model::kNetwork) return network_.Evaluate(view, ply);
      return model_ == Weights::Model::kPatterns ? patterns_.Evaluate(view) : SumTerms(view);
    });
  }

 private:
  HWY_NOINLINE HWY_FLATTEN int SumTerms(const View& view) const {
    const hn::ScalableTag<uint32_t> tag;
    HWY_ALIGN_MAX std::array<int32_t, kMaxTerms> terms{};
    G::Terms(view, terms.data());
    auto sum = hn::Zero(tag);
    for (size_t i = 0; i < terms.size(); i += hn::Lanes(tag)) {
      sum += hn::Load(tag, reinterpret_cast<const uint32_t*>(&terms[i])) *
             hn::Load(tag, reinterpret_cast<const uint32_t*>(table_ + i));
    }
    return static_cast<int32_t>(hn::GetLane(hn::SumOfLanes(tag, sum))) /
           (kTermUnit * kTermWeightUnit);
  }

  SharedWeights weights_;
  Weights::Model model_;
  const int32_t* table_;
  PatternEvaluator<G> patterns_;
  NetworkEvaluator<G> network_;
  Policy<G> policy_;
  ScoreCache cache_;
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
