// The `patterns` model in play.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_EVAL_MODELS_PATTERNS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_EVAL_MODELS_PATTERNS_INL_H_
#undef SUMITO_EVAL_MODELS_PATTERNS_INL_H_
#else
#define SUMITO_EVAL_MODELS_PATTERNS_INL_H_
#endif

#include <array>
#include <cstdint>

#include "core/games/game.h"
#include "core/simd/lanes-inl.h"
#include "eval/models/pattern_layout.h"
#include "eval/models/weights.h"
#include "eval/models/window_numbers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

template <Game G>
class PatternEvaluator {
 public:
  // Does nothing for weights of another model.
  explicit PatternEvaluator(const Weights& weights) : table_(weights.table.data()) {
    if (weights.model != Weights::Model::kPatterns) return;
    const PatternLayout& layout = PatternLayout::WindowsOf(*weights.rules);
    numbers_ = WindowNumbers<G>(layout);
    tally_ = table_ + layout.entries();
    for (size_t i = 0; i < G::kWindows; ++i) windows_[i] = table_ + layout.groups()[i].offset;
  }

  HWY_NOINLINE HWY_FLATTEN int Evaluate(const View& view) const {
    HWY_ALIGN_MAX typename WindowNumbers<G>::Numbers numbers;
    numbers_.Find(view, numbers);
    std::array<int32_t, 4> sums = {tally_[TallyOf(view)]};
#pragma GCC unroll 64
    for (size_t i = 0; i < G::kWindows; ++i) {
      int32_t sum = sums[i % 4] + (WindowNumbers<G>::kOneTable ? table_ : windows_[i])[numbers[i]];
      asm("" : "+r"(sum));  // Or the compiler makes one long chain of the four.
      sums[i % 4] = sum;
    }
    const int32_t sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    const int early = static_cast<int16_t>(sum);
    const int late = (sum - early) >> 16;
    return early + (late - early) * G::Phase(view) / kLastPhase;
  }

 private:
  WindowNumbers<G> numbers_;
  const int32_t* table_;
  const int32_t* tally_ = nullptr;
  std::array<const int32_t*, G::kWindows> windows_{};
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
