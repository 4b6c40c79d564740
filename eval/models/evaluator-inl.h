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
#include "eval/models/pattern_layout.h"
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
        network_(*weights_) {
    if (model_ != Weights::Model::kPatterns) return;
    const PatternLayout& layout = PatternLayout::WindowsOf(*weights_->rules);
    rows_ = layout.rows();
    tally_ = table_ + layout.entries();
    for (size_t i = 0; i < windows_.size(); ++i) windows_[i] = table_ + layout.offsets()[i];
  }

  HWY_INLINE int Evaluate(const View& view, int ply) {
    switch (model_) {
      case Weights::Model::kPatterns:
        return SumPatterns(view);
      case Weights::Model::kNetwork:
        return network_.Evaluate(view, ply);
      case Weights::Model::kFeatures:
        return SumTerms(view);
      default:
        return G::MaterialScore(view);
    }
  }

 private:
  HWY_INLINE int SumTerms(const View& view) const {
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

  HWY_INLINE int SumPatterns(const View& view) const {
    constexpr size_t kWidth = PatternLayout::Padded(G::kWindows);
    constexpr int kBits = PatternLayout::kChunkBits;
    constexpr int kChunks = (std::bit_width(kAllCells<typename G::Board>) + kBits - 1) / kBits;
    const BoardTag tag;
    // No number overflows 16 bits, so they can be added four to a lane.
    HWY_ALIGN_MAX std::array<uint16_t, kWidth> numbers;  // Filled below.
    for (size_t first = 0; first < G::kWindows; first += 4 * kBoardLanes) {
      Boards own = hn::Zero(tag);
      Boards other = own;
#pragma GCC unroll 16
      for (int chunk = 0; chunk < kChunks; ++chunk) {
        const uint16_t* rows = rows_ + kWidth * (chunk << kBits) + first;
        own += LoadNumbers(rows + kWidth * (view.own >> (chunk * kBits) & ((1 << kBits) - 1)));
        other += LoadNumbers(rows + kWidth * (view.other >> (chunk * kBits) & ((1 << kBits) - 1)));
      }
      hn::Store(own + other + other, tag, reinterpret_cast<uint64_t*>(&numbers[first]));
    }
    // Reading the numbers back from memory is much faster than extracting them from the vector,
    // which the compiler would otherwise do.
    asm volatile("" : "+m"(numbers));
    int32_t sum = tally_[TallyOf(view)];
#pragma GCC unroll 64
    for (size_t i = 0; i < G::kWindows; ++i) sum += windows_[i][numbers[i]];
    const int early = static_cast<int16_t>(sum);
    const int late = (sum - early) >> 16;
    return early + (late - early) * G::Phase(view) / kLastPhase;
  }

  static HWY_INLINE Boards LoadNumbers(const uint16_t* numbers) {
    return hn::Load(BoardTag(), reinterpret_cast<const uint64_t*>(numbers));
  }

  SharedWeights weights_;
  Weights::Model model_;
  const int32_t* table_;
  const int32_t* tally_ = nullptr;
  const uint16_t* rows_ = nullptr;
  std::array<const int32_t*, G::kWindows> windows_{};
  NetworkEvaluator<G> network_;
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
