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

  HWY_NOINLINE HWY_FLATTEN int Evaluate(const View& view, int ply) {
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
    return static_cast<int>(int64_t{static_cast<int32_t>(total)} * kScoreScale /
                            (int64_t{kHiddenOne} * kHiddenOne * kOutputOne)) +
           numbers_[shape_.biases_at() + stage];
  }

 private:
  using Board = typename G::Board;
  static constexpr int kBoardRows = NetworkTiles<!Board::kHexagonal>::kRows;

  const int16_t* numbers_;
  NetworkShape shape_;
  bool has_tactics_;
  std::conditional_t<Board::kHexagonal, HexagonInputs, SquareInputs<Board>> board_;
};

}  // namespace sumito::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
