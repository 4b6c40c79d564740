// A policy in play.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_EVAL_MODELS_POLICY_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_EVAL_MODELS_POLICY_INL_H_
#undef SUMITO_EVAL_MODELS_POLICY_INL_H_
#else
#define SUMITO_EVAL_MODELS_POLICY_INL_H_
#endif

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/games/kernels-inl.h"
#include "eval/models/policy_shape.h"
#include "eval/models/weights.h"
#include "eval/models/window_numbers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

template <Game G>
class Policy {
 public:
  explicit Policy(const Weights& weights) {
    if (weights.policy.empty()) return;
    const PatternLayout& layout = PatternLayout::WindowsOf(*weights.rules);
    numbers_ = WindowNumbers<G>(layout);
    table_ = weights.policy.data();
    biases_ = table_ + layout.entries() * kPolicyCells;
    for (size_t i = 0; i < G::kWindows; ++i) {
      const PatternLayout::Group& window = layout.groups()[i];
      windows_[i] = table_ + window.offset * kPolicyCells;
      places_[i].fill(kNowhere);
      for (size_t place = 0; place < window.cells.size(); ++place)
        places_[i][window.cells[place]] = static_cast<int8_t>(place);
    }
    if constexpr (HasPushes<G>) DescribeMoves();
  }

  bool exists() const { return table_ != nullptr; }

  HWY_NOINLINE HWY_FLATTEN void ScoreMoves(const typename G::Node& node, MovePicker& picker) const {
    HWY_ALIGN_MAX Values values;
    FindValues(PolicyView(G::Look(node)), values);
    if constexpr (HasPushes<G>) {
      ScoreMarbleMoves(node, values, picker);
    } else {
      ScoreCloningMoves(node, values, picker);
    }
  }

 private:
  using Values = std::array<int8_t, kCells>;

  // The ordering score of a policy's unit. Like the built-in order, about 500 is odds of e to 1.
  static constexpr int kScale = 32;
  // With this limit on a target's value, and a history, an ordering score fits 16 bits.
  static constexpr int kMaxTarget = 600;
  // A shuffle gives zero for this place.
  static constexpr int8_t kNowhere = -128;

  // Of an Abalone move.
  struct Change {
    int16_t bias;                  // Less the merit that the move has without a policy.
    std::array<uint8_t, 6> cells;  // Padded with one that is off the board.
  };

  void DescribeMoves() {
    for (size_t move = 0; move < kPolicyBiases; ++move) {
      Change& change = changes_.emplace_back();
      change.bias = static_cast<int16_t>(kScale * biases_[move] - abalone::kMerits[move]);
      change.cells.fill(kCells - 1);
      size_t count = 0;
      for (const int cell :
           Cells(abalone::kEffects[move].group ^ abalone::kEffects[move].group_after))
        change.cells[count++] = static_cast<uint8_t>(cell);
    }
  }

  // The sums saturate, so every level adds the windows in the same order.
  HWY_INLINE void FindValues(const View& view, Values& values) const {
    HWY_ALIGN_MAX typename WindowNumbers<G>::Numbers numbers;
    numbers_.Find(view, numbers);
    const auto entry_of = [&](size_t i) {
      return (WindowNumbers<G>::kOneTable ? table_ : windows_[i]) + numbers[i] * kPolicyCells;
    };
#if HWY_TARGET == HWY_SCALAR
    values = {};
    for (size_t i = 0; i < G::kWindows; ++i) {
      for (size_t cell = 0; cell < values.size(); ++cell) {
        if (places_[i][cell] == kNowhere) continue;
        values[cell] = static_cast<int8_t>(
            std::clamp(values[cell] + entry_of(i)[places_[i][cell]], -128, 127));
      }
    }
#else
    const hn::ScalableTag<int8_t> tag;
    constexpr size_t kLanes = hn::MaxLanes(tag);
    std::array<hn::Vec<decltype(tag)>, kCells / kLanes> sums;
    sums.fill(hn::Zero(tag));
#pragma GCC unroll 8
    for (size_t i = 0; i < G::kWindows; ++i) {
      // Sixteen bytes are read. The biases follow the last entry.
      const auto entry = hn::LoadDup128(tag, entry_of(i));
#pragma GCC unroll 4
      for (size_t part = 0; part < sums.size(); ++part) {
        sums[part] = hn::SaturatedAdd(
            sums[part], hn::TableLookupBytesOr0(entry, hn::Load(tag, &places_[i][part * kLanes])));
      }
    }
#pragma GCC unroll 4
    for (size_t part = 0; part < sums.size(); ++part)
      hn::Store(sums[part], tag, &values[part * kLanes]);
    asm volatile("" : "+m"(values));  // As for the numbers.
#endif
  }

  HWY_INLINE void ScoreMarbleMoves(const typename G::Node& node, const Values& values,
                                   MovePicker& picker) const {
    if constexpr (ScoresByCell<G>) {
      ScoreMovesByCell<G>(node, picker);
    } else {
      HWY_NAMESPACE::ScoreMoves<G>(node, SearchOptions(), picker);
    }
    picker.Rescore([&](Move move) SUMITO_INLINE_LAMBDA {
      const Change& change = changes_[move];
      int sum = 0;
#pragma GCC unroll 6
      for (const uint8_t cell : change.cells) sum += values[cell];
      return change.bias + kScale * sum;
    });
  }

  HWY_INLINE void ScoreCloningMoves(const typename G::Node& node, const Values& values,
                                    MovePicker& picker) const {
    const Bitboard targets = Reach<typename G::Geometry>(node.own) & node.empty;
    HWY_ALIGN_MAX std::array<int16_t, kCells> merits;
    ScoreTargets(node, targets, values, merits.data());
    const View view = G::Look(node);
    const int jump = kScale * biases_[PolicyBiasOf<G>(view, MakeMove(0, 0))];
    const int clone = kScale * biases_[PolicyBiasOf<G>(view, MakeMove(kCloneRow, 0))];
    const auto bonus_of = [&](int source) { return jump + kScale * values[source]; };
    AddCloningMoves<G>(node, targets, merits.data(), clone, merits.data(), bonus_of, picker);
  }

  // A target's own value, and those of the stones that it converts.
  static HWY_INLINE void ScoreTargets(const typename G::Node& node, Bitboard targets,
                                      const Values& values, int16_t* merits) {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR
    if constexpr (!G::Board::kHexagonal) {
      const SquareField cells = SquareField::Of(values.data());
      const SquareField sums = cells.Only(node.other).SumOf3x3().Plus(cells);
      return sums.AtLeast(-kMaxTarget).AtMost(kMaxTarget).Times(kScale).Store(merits);
    }
#endif
    for (const int target : Cells(targets)) {
      int sum = 0;
      for (const int cell : Cells((G::kNear[target] & node.other) | Bit(target)))
        sum += values[cell];
      merits[target] = static_cast<int16_t>(kScale * std::clamp(sum, -kMaxTarget, kMaxTarget));
    }
  }

  WindowNumbers<G> numbers_;
  // By window and cell: where the cell is in the window's entries.
  alignas(64) std::array<Values, G::kWindows> places_{};
  std::array<const int8_t*, G::kWindows> windows_{};
  const int8_t* table_ = nullptr;
  const int8_t* biases_ = nullptr;
  std::vector<Change> changes_;  // By move.
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
