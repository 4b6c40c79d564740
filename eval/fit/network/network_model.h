// The `nnue` model in floats, as it is fitted.
#pragma once

#include <array>
#include <cstdint>

#include "eval/fit/fitting.h"
#include "eval/fit/kernels.h"
#include "eval/models/aligned.h"
#include "eval/models/network_shape.h"

namespace sumito {

class NetworkModel {
 public:
  // No weight may pass this, or the integer network could overflow.
  static constexpr float kWeightLimit = static_cast<float>(kMaxOutputWeight) / kOutputOne;

  using Rows = std::array<uint16_t, kCells + 1>;

  // Starts from random weights.
  NetworkModel(const Rules& rules, size_t hidden_units, uint64_t seed);

  // The file must have passed LoadWeights(), and have as many hidden units.
  void Import(const v1::WeightsFile& file);
  v1::WeightsFile Export() const;

  // Gives each row with blocked cells that is not `learnt` the weights that it has with those cells
  // empty, so that a network is not blind beside the blocks of a layout that it never saw.
  void ReadUnknownBlocksAsEmpty(std::span<const uint8_t> learnt);

  // The example points into `rows`.
  NetworkExample Describe(const View& view, Rows& rows) const;
  float Logit(const View& view, const FitKernels& kernels) const;

  const NetworkShape& shape() const { return shape_; }
  NetworkNumbers numbers() const { return {shape_.rows, shape_.hidden, values_.data()}; }
  float* values() { return values_.data(); }

 private:
  // What 1.0 is stored as, for the number at `index`.
  float UnitAt(size_t index) const;

  const Rules& rules_;
  NetworkShape shape_;
  int (*phase_)(const View&);
  AlignedVector<float> values_;
};

}  // namespace sumito
