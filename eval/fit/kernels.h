// The hot loops of fitting. Eigen picks its instructions at compile time, so kernels.cc is built
// once for each SIMD level, each time with Eigen's namespace renamed so that no symbols mix.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/simd/level.h"

namespace sumito {

// Rows of a linear model, one after another.
struct DenseRows {
  size_t count;
  size_t terms;
  const float* values;
  const float* targets;
};

// A network in floats: its rows, each stage's output weights, then each stage's bias.
struct NetworkNumbers {
  size_t rows;
  size_t hidden;
  const float* values;
};

struct NetworkExample {
  const uint16_t* rows;
  size_t row_count;
  size_t stage;
  float target;
};

struct AdamStep {
  float rate;
  float gradient_scale;
  float decay;  // The share of each value that is forgotten.
  float limit;
};

struct FitKernels {
  // Returns the summed cross-entropy, and writes each row's prediction less its target. Adds to
  // `gradient` and to the lower triangle of `hessian`, whose columns are `stride` apart, unless
  // null.
  double (*linear_pass)(const DenseRows& rows, const double* weights, float* residuals,
                        double* gradient, double* hessian, size_t stride);

  // Returns the logit. Adds the cross-entropy's gradient to `gradient`, unless null.
  float (*network_pass)(const NetworkNumbers& network, const NetworkExample& example,
                        float* gradient);

  // Moves `from` onto `to`, leaving zeros.
  void (*merge)(float* from, float* to, size_t count);

  // Updates `values` and their two moments, and zeroes `gradient`.
  void (*adam)(const AdamStep& step, float* values, float* gradient, float* mean, float* square,
               size_t count);
};

extern const FitKernels kBaselineFitKernels;
extern const FitKernels kAvx2FitKernels;
extern const FitKernels kAvx512FitKernels;

inline const FitKernels& FitKernelsFor([[maybe_unused]] SimdLevel level) {
#if defined(__x86_64__)
  if (level == SimdLevel::kAvx512 || level == SimdLevel::kAvx512Bw) return kAvx512FitKernels;
  if (level == SimdLevel::kAvx2) return kAvx2FitKernels;
#endif
  return kBaselineFitKernels;
}

}  // namespace sumito
