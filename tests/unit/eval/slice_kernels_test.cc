#include "eval/fit/network/slice_kernels.h"

#include <cmath>
#include <numeric>

#include "core/memory/aligned.h"
#include "eval/fit/network/network_model.h"
#include "eval/fit/network/network_trainer.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

struct Batch {
  std::vector<NetworkModel::Rows> rows;
  std::vector<Lesson> lessons;
  size_t inputs = 0;
};

// In the model's own order.
std::vector<float> SlicedGradient(const SliceKernels& kernels, NetworkModel& model, Batch batch) {
  const NetworkShape& shape = model.shape();
  const size_t count = batch.rows.size();
  AlignedVector<int16_t> rounded(shape.outputs_at());
  AlignedVector<int16_t> row_gradient(shape.outputs_at());
  AlignedVector<int16_t> sums(count * shape.hidden);
  AlignedVector<int16_t> slopes(count * shape.hidden);
  const auto sliced = [&]<typename T>(AlignedVector<T>& numbers) {
    return Sliced<T>{numbers.data(), numbers.size() / shape.hidden, shape.hidden};
  };
  for (size_t row = 0; row < shape.rows; ++row)
    kernels.round_row(model.values() + row * shape.hidden, row, sliced(rounded));
  const PickedRows picked = {batch.rows[0].data(), batch.rows[0].size(), batch.inputs};
  std::vector<uint32_t> positions(count);
  std::iota(positions.begin(), positions.end(), 0);
  const Chosen all = {positions.data(), count};
  const float* outputs = model.values() + shape.outputs_at();
  kernels.sum_rows(0, count, picked, sliced(rounded), sliced(sums));
  kernels.find_errors(0, count, outputs, sliced(sums), batch.lessons.data());
  kernels.find_slopes(all, outputs, sliced(sums), batch.lessons.data(), sliced(slopes));
  kernels.add_to_rows(all, picked, sliced(slopes), sliced(row_gradient));
  AlignedVector<float> gradient(shape.size());
  kernels.add_to_outputs(all, sliced(sums), batch.lessons.data(), &gradient[shape.outputs_at()]);
  for (size_t row = 0; row < shape.rows; ++row)
    kernels.take_row(sliced(row_gradient), row, &gradient[row * shape.hidden]);
  EXPECT_EQ(std::ranges::count(row_gradient, 0), row_gradient.size());
  return {gradient.begin(), gradient.end()};
}

TEST(SliceKernels, GiveTheGradientOfOnePositionAtATime) {
  for (const auto& [game, hidden] : {std::pair{"ataxx", 64}, {"abalone", 96}}) {
    const Rules& rules = GameNamed(game);
    NetworkModel model(rules, hidden, 5);
    // Even steps: rounding changes nothing, and no sum is exactly 1, where the slope breaks.
    for (float& value : std::span(model.values(), model.shape().outputs_at()))
      value = 4 * std::round(value * kHiddenOne / 2) / kHiddenOne;
    Batch batch;
    Random random(6);
    std::vector<float> expected(model.shape().size());
    for (const Position& position : RandomPositions(rules, 1)) {
      NetworkExample example = model.Describe(rules.Look(position), batch.rows.emplace_back());
      example.target = static_cast<float>(random.Uniform());
      batch.inputs = example.row_count;
      batch.lessons.push_back({example.target, 0, static_cast<uint32_t>(example.stage)});
      kBaselineFitKernels.network_pass(model.numbers(), example, expected.data());
    }
    ASSERT_GT(std::ranges::max(expected), 1) << game;
    for (const SimdLevel level : SupportedSimdLevels()) {
      const std::vector<float> gradient = SlicedGradient(SliceKernelsFor(level), model, batch);
      float worst = 0;
      for (size_t i = 0; i < gradient.size(); ++i)
        worst = std::max(worst, std::abs(gradient[i] - expected[i]));
      // Each position's slope is rounded, and those errors add up as a random walk.
      EXPECT_LT(worst, 1.5 * std::sqrt(batch.rows.size()) / kSlopeOne)
          << game << " " << SimdName(level);
    }
  }
}

TEST(SliceKernels, ClipAGradientThatWouldWrapAround) {
  const std::vector<uint16_t> rows(3, 0);
  const std::vector<uint32_t> positions = {0, 1, 2};
  for (const SimdLevel level : SupportedSimdLevels()) {
    AlignedVector<int16_t> slopes(rows.size() * kSliceUnits);
    for (size_t i = 0; i < slopes.size(); ++i) slopes[i] = i % 2 == 0 ? 20000 : -20000;
    AlignedVector<int16_t> gradient(kSliceUnits);
    SliceKernelsFor(level).add_to_rows({positions.data(), positions.size()}, {rows.data(), 1, 1},
                                       {slopes.data(), rows.size(), kSliceUnits},
                                       {gradient.data(), 1, kSliceUnits});
    for (size_t i = 0; i < kSliceUnits; ++i)
      EXPECT_EQ(gradient[i], i % 2 == 0 ? INT16_MAX : INT16_MIN) << SimdName(level);
  }
}

TEST(ThinnedError, IsTheSameOnAverageAndOftenNoneIfSmall) {
  constexpr int kDraws = 1000;
  for (const float error : {-0.5F, -0.03F, 0.0F, 0.01F, 0.1F}) {
    float sum = 0;
    int kept = 0;
    for (int draw = 0; draw < kDraws; ++draw) {
      const float thinned =
          ThinnedError({.error = error, .chance = static_cast<float>(draw) / kDraws}, 0.1F);
      sum += thinned;
      kept += thinned != 0 ? 1 : 0;
    }
    EXPECT_NEAR(sum / kDraws, error, 2e-4);
    EXPECT_NEAR(kept, kDraws * std::min(1.0F, std::abs(error) / 0.1F), 2);
  }
}

}  // namespace
}  // namespace sumito
