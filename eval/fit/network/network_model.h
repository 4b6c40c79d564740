// The `nnue` model in floats, as it is fitted.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/memory/aligned.h"
#include "eval/fit/fitting.h"
#include "eval/fit/kernels.h"
#include "eval/models/network_shape.h"

namespace sumito {

class NetworkModel {
 public:
  // No weight may pass this, or the integer network could overflow.
  static constexpr float kWeightLimit = static_cast<float>(kMaxOutputWeight) / kOutputOne;

  using Rows = std::array<uint16_t, kCells + 1 + kMaxTactics>;

  // Starts from random weights. The level changes only its speed.
  NetworkModel(const Rules& rules, size_t hidden_units, uint64_t seed,
               SimdLevel level = SimdLevel::kScalar);

  static NetworkShape ShapeFor(const Rules& rules, size_t hidden_units);

  // The file must have passed LoadWeights(), and have no more hidden units. Units and inputs that
  // it lacks start with no effect.
  void Import(const v1::WeightsFile& file);
  v1::WeightsFile Export() const;

  // Gives each row with blocked cells that is not `learnt` the weights that it has with those cells
  // empty, so that a network is not blind beside the blocks of a layout that it never saw.
  void ReadUnknownBlocksAsEmpty(std::span<const uint8_t> learnt);

  // Call after that, to give those rows back what their blocks added in `before`.
  void RestoreBlocks(const NetworkModel& before, std::span<const uint8_t> learnt);

  // By row: 1 if it has blocked cells and does not read them as empty.
  std::vector<uint8_t> RowsThatKnowBlocks() const;

  // The example points into `rows`.
  NetworkExample Describe(const View& view, Rows& rows) const;
  float Logit(const View& view, const FitKernels& kernels) const;

  const NetworkShape& shape() const { return shape_; }
  NetworkNumbers numbers() const { return {shape_.rows, shape_.hidden, values_.data()}; }
  float* values() { return values_.data(); }

 private:
  // Where a row of the file is among this model's.
  size_t Scattered(size_t row) const;
  // Calls visit(at, open_at) for each weight of those rows, and its twin without the blocks.
  void ForEachUnknownBlock(std::span<const uint8_t> learnt,
                           const std::function<void(size_t, size_t)>& visit) const;
  // Calls visit(at, file_at, unit) for each number of a file, where `unit` is what it stores 1.0
  // as.
  void ForEachStored(const NetworkShape& file,
                     const std::function<void(size_t, size_t, float)>& visit) const;

  const Rules& rules_;
  size_t tactic_rows_;
  NetworkShape shape_;
  NetworkExample (*describe_)(const View&, Rows&);
  AlignedVector<float> values_;
};

}  // namespace sumito
