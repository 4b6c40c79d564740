// The hot loops of the network fit, built once for each SIMD level.
//
// A network's rows are too many for the first-level cache. So the trainer keeps them in slices of
// a few hidden units, and takes many positions through a few inputs of one slice at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/simd/level.h"
#include "eval/models/network_shape.h"

namespace sumito {

inline constexpr size_t kSliceUnits = kHiddenMultiple;
// A usual slope is some tens of these, and its sum over a batch some thousands. One that passes 16
// bits is clipped, which costs Adam nothing.
inline constexpr float kSlopeOne = 1024;

// Numbers for each hidden unit of many rows or positions: all of one slice, then all of the next.
template <typename T>
struct Sliced {
  T* numbers;
  size_t items;
  size_t hidden;

  // kSliceUnits numbers, from `unit` on.
  [[gnu::always_inline]] T* At(size_t item, size_t unit) const {
    return numbers + unit * items + item * kSliceUnits;
  }
};

// The rows that some inputs pick in each position.
struct PickedRows {
  const uint16_t* rows;
  size_t stride;  // From one position's to the next's.
  size_t inputs;
};

// What a position is to teach the network, and then its prediction less that.
struct Lesson {
  float target;
  float error;
  uint32_t stage;
  float chance;  // At random from 0 to 1.
};

// Some positions, in order.
struct Chosen {
  const uint32_t* positions;
  size_t count;
};

struct SliceKernels {
  // Sets the sums of each position from `first` to `end` to those of its rows. Both are in the
  // integers that the search uses.
  void (*sum_rows)(size_t first, size_t end, const PickedRows& picked, Sliced<int16_t> rows,
                   Sliced<int16_t> sums);

  // Finds their errors. `outputs` are the network's output weights, with its biases after them.
  void (*find_errors)(size_t first, size_t end, const float* outputs, Sliced<int16_t> sums,
                      Lesson* lessons);
  // Finds the loss's slope at each sum, in units of 1 / kSlopeOne.
  void (*find_slopes)(Chosen chosen, const float* outputs, Sliced<int16_t> sums,
                      const Lesson* lessons, Sliced<int16_t> slopes);

  // These add to the gradients of the rows, which saturate, and of the outputs and biases.
  void (*add_to_rows)(Chosen chosen, const PickedRows& picked, Sliced<int16_t> slopes,
                      Sliced<int16_t> gradient);
  void (*add_to_outputs)(Chosen chosen, Sliced<int16_t> sums, const Lesson* lessons,
                         float* gradient);

  // Moves one row of a gradient to `values`, leaving zeros.
  void (*take_row)(Sliced<int16_t> from, size_t row, float* values);
  // Sets one row of `to` from `values`, in the search's integers.
  void (*round_row)(const float* values, size_t row, Sliced<int16_t> to);
};

extern const SliceKernels kBaselineSliceKernels;
extern const SliceKernels kAvx2SliceKernels;
extern const SliceKernels kAvx512SliceKernels;

inline const SliceKernels& SliceKernelsFor([[maybe_unused]] SimdLevel level) {
#if defined(__x86_64__)
  if (level == SimdLevel::kAvx512 || level == SimdLevel::kAvx512Bw) return kAvx512SliceKernels;
  if (level == SimdLevel::kAvx2) return kAvx2SliceKernels;
#endif
  return kBaselineSliceKernels;
}

}  // namespace sumito
