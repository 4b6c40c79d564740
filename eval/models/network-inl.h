// The `nnue` model in play.
// Compiled once for each SIMD level; see core/simd/dispatch.h.
#if defined(SUMITO_EVAL_MODELS_NETWORK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef SUMITO_EVAL_MODELS_NETWORK_INL_H_
#undef SUMITO_EVAL_MODELS_NETWORK_INL_H_
#else
#define SUMITO_EVAL_MODELS_NETWORK_INL_H_
#endif

#include <array>
#include <cstdint>
#include <type_traits>

#include "eval/models/board_inputs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace sumito::HWY_NAMESPACE {

template <typename G>
class NetworkEvaluator {
 public:
  explicit NetworkEvaluator(const Weights& weights)
      : numbers_(weights.network.data()),
        shape_(NetworkShape::Of(*weights.rules, weights.hidden_units, weights.tactic_rows)),
        has_tactics_(weights.tactic_rows > 0),
        board_(weights) {}

  HWY_INLINE int Evaluate(const View& view, int ply) {
    if constexpr (kHasUsualPath) {
      if (shape_.hidden == kUsualUnits && has_tactics_) return EvaluateUsual(view);
    }
    return EvaluateAny(view, ply);
  }

 private:
  using Board = typename G::Board;
  static constexpr int kBoardRows = NetworkTiles<!Board::kHexagonal>::kRows;
  // The size that `fit` gives a network unless told otherwise.
  static constexpr size_t kUsualUnits = 128;
  static constexpr bool kHasUsualPath =
      !Board::kHexagonal && kBoardLanes >= 4 && requires { G::kTacticPauses; };

  // The whole layer stays in registers, and the tactics are worked out between the ranks, while
  // their rows are on their way.
  HWY_NOINLINE HWY_FLATTEN int EvaluateUsual(const View& view) const {
    using Inputs = SquareInputs<Board>;
    typename Inputs::Rows rows;
    Inputs::FindRows(view, rows);
    HiddenUnits<kUsualUnits> units(numbers_ + NetworkTiles<true>::TallyRow(view) * kUsualUnits);
    const auto tactics = G::Tactics(view, [&](auto pause) HWY_ATTR {
      const size_t end = Inputs::kRanks * (pause + 1) / G::kTacticPauses;
      for (size_t rank = Inputs::kRanks * pause / G::kTacticPauses; rank < end; ++rank)
        board_.AddRank(rows, rank, kUsualUnits, 0, units);
    });
    Unroll<kTacticRows<G>.size() - 1>([&](auto i) HWY_ATTR {
      units.Add(numbers_ + (kBoardRows + kTacticRows<G>[i]) * kUsualUnits +
                static_cast<uint32_t>(tactics[i]) * kUsualUnits);
    });
    const size_t stage = StageOfPhase(G::Phase(view));
    return Score(units.Output(numbers_ + shape_.outputs_at() + stage * kUsualUnits), stage);
  }

  HWY_NOINLINE HWY_FLATTEN int EvaluateAny(const View& view, int ply) {
    // The board first, so that the tactics are worked out while its rows are on their way.
    const int16_t* sums = board_.Sum(view, ply);
    std::array<int, kTacticRows<G>.size() - 1> tactics{};
    if constexpr (HasTactics<G>) {
      if (has_tactics_) tactics = G::Tactics(view);
    }
    const size_t stage = StageOfPhase(G::Phase(view));
    uint32_t total = 0;
    ForEachStretch(shape_.hidden, [&](auto width, size_t first) HWY_ATTR {
      HiddenUnits<width> units(sums + first);
      if (has_tactics_) {
        Unroll<kTacticRows<G>.size() - 1>([&](auto i) HWY_ATTR {
          units.Add(numbers_ + first +
                    (kBoardRows + kTacticRows<G>[i] + tactics[i]) * shape_.hidden);
        });
      }
      total += units.Output(numbers_ + shape_.outputs_at() + stage * shape_.hidden + first);
    });
    return Score(total, stage);
  }

  HWY_INLINE int Score(uint32_t total, size_t stage) const {
    return static_cast<int>(int64_t{static_cast<int32_t>(total)} * kScoreScale /
                            (int64_t{kHiddenOne} * kHiddenOne * kOutputOne)) +
           numbers_[shape_.biases_at() + stage];
  }

  const int16_t* numbers_;
  NetworkShape shape_;
  bool has_tactics_;
  std::conditional_t<Board::kHexagonal, HexagonInputs, SquareInputs<Board>> board_;
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
