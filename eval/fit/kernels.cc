#include "eval/fit/kernels.h"

#include <Eigen/Core>
#include <bit>
#include <cmath>
#include <type_traits>

#include "eval/models/network_shape.h"

namespace sumito {
namespace {

using Eigen::Index;
using Floats = Eigen::Map<Eigen::ArrayXf>;
using ConstFloats = Eigen::Map<const Eigen::ArrayXf>;

// A block is summed in floats, and the blocks in doubles.
double LinearPass(const DenseRows& rows, const double* weights, float* residuals, double* gradient,
                  double* hessian, size_t stride) {
  const auto terms = static_cast<Index>(rows.terms);
  const auto count = static_cast<Index>(rows.count);
  const Eigen::Map<const Eigen::MatrixXf> x(rows.values, terms, count);
  const ConstFloats target(rows.targets, count);
  const Eigen::VectorXf w = Eigen::Map<const Eigen::VectorXd>(weights, terms).cast<float>();
  const Eigen::ArrayXf logit = x.transpose() * w;
  const Eigen::ArrayXf small = (-logit.abs()).exp();
  const Eigen::ArrayXf chance = logit.min(0).exp() / (1 + small);
  Floats residual(residuals, count);
  residual = chance - target;
  if (gradient != nullptr) {
    const Eigen::VectorXf sum = x * residual.matrix();
    Eigen::Map<Eigen::VectorXd>(gradient, terms) += sum.cast<double>();
  }
  if (hessian != nullptr) {
    const Eigen::VectorXf spread = small.sqrt() / (1 + small);
    const Eigen::MatrixXf scaled = x * spread.asDiagonal();
    Eigen::MatrixXf sum = Eigen::MatrixXf::Zero(terms, terms);
    sum.selfadjointView<Eigen::Lower>().rankUpdate(scaled);
    Eigen::Map<Eigen::MatrixXd, 0, Eigen::OuterStride<>>(
        hessian, terms, terms, Eigen::OuterStride<>(static_cast<Index>(stride))) +=
        sum.cast<double>();
  }
  const Eigen::ArrayXf loss = logit.max(0) - logit * target + (1 + small).log();
  return loss.cast<double>().sum();
}

// Calls work(type of the units, first) along the hidden layer, for as many units at a time as stay
// in registers.
template <typename Work>
void ForEachUnitGroup(size_t hidden, Work work) {
  const auto by = [&]<int Width>(std::integral_constant<int, Width>) {
    for (size_t first = 0; first < hidden; first += Width)
      work(std::type_identity<Eigen::Array<float, Width, 1>>(), first);
  };
#ifdef __AVX512F__
  if (hidden % 128 == 0) return by(std::integral_constant<int, 128>());
#endif
  if (hidden % 64 == 0) return by(std::integral_constant<int, 64>());
  by(std::integral_constant<int, kHiddenMultiple>());
}

size_t OutputsAt(const NetworkNumbers& network, size_t stage) {
  return (network.rows + stage) * network.hidden;
}

size_t BiasAt(const NetworkNumbers& network, size_t stage) {
  return OutputsAt(network, kNetworkStages) + stage;
}

// Returns the logit, and writes the hidden units.
[[gnu::flatten]] float Forward(const NetworkNumbers network, const NetworkExample example,
                               float* units) {
  const float* outputs = network.values + OutputsAt(network, example.stage);
  float logit = network.values[BiasAt(network, example.stage)];
  ForEachUnitGroup(network.hidden, [&]<typename Units>(std::type_identity<Units>, size_t first) {
    Units sum = Units::Zero();
    for (size_t i = 0; i < example.row_count; ++i)
      sum += Units::Map(network.values + example.rows[i] * network.hidden + first);
    sum = sum.max(0).min(1);
    Units::Map(units + first) = sum;
    logit += (sum.square() * Units::Map(outputs + first)).sum();
  });
  return logit;
}

[[gnu::flatten]] float NetworkPass(const NetworkNumbers& network, const NetworkExample& example,
                                   float* gradient) {
  Eigen::Array<float, kMaxHiddenUnits, 1> units;
  const float logit = Forward(network, example, units.data());
  if (gradient == nullptr) return logit;
  const float error = 1 / (1 + expf(-logit)) - example.target;
  gradient[BiasAt(network, example.stage)] += error;
  ForEachUnitGroup(network.hidden, [&]<typename Units>(std::type_identity<Units>, size_t first) {
    const size_t outputs = OutputsAt(network, example.stage) + first;
    const Units unit = Units::Map(units.data() + first);
    Units::Map(gradient + outputs) += error * unit.square();
    // The slope is zero where the unit is clipped at 1, as it is at 0.
    const Units slope = 2 * error * (unit - unit.floor()) * Units::Map(network.values + outputs);
    for (size_t i = 0; i < example.row_count; ++i)
      Units::Map(gradient + example.rows[i] * network.hidden + first) += slope;
  });
  return logit;
}

void Merge(float* from, float* to, size_t count) {
  Floats source(from, static_cast<Index>(count));
  Floats(to, source.size()) += source;
  source.setZero();
}

// 1/sqrt(x) to five digits: a guess from the exponent, and two of Newton's steps. The processor's
// own approximation differs between Intel and AMD, and an exact root is slow.
[[gnu::always_inline]] inline float InverseRoot(float x) {
  float y = std::bit_cast<float>(0x5f375a86 - (std::bit_cast<uint32_t>(x) >> 1));
  y *= 1.5F - 0.5F * x * y * y;
  return y * (1.5F - 0.5F * x * y * y);
}

// Adam with decoupled weight decay (Loshchilov and Hutter, 2019). Rows are updated only when they
// are used, so there is no bias correction; the caller warms the rate up instead.
void Adam(const AdamStep& step, float* values, float* gradient, float* mean, float* square,
          size_t count) {
  const AdamStep by = step;  // A copy, which the stores below cannot change.
#pragma omp simd
  for (size_t i = 0; i < count; ++i) {
    const float slope = by.gradient_scale * gradient[i];
    // The tiny additions keep dead units' moments from sinking into slow subnormal numbers.
    mean[i] = 0.9F * mean[i] + 0.1F * slope + 1e-20F;
    square[i] = 0.995F * square[i] + 0.005F * slope * slope + 1e-18F;
    const float value = (1 - by.decay) * values[i] - by.rate * mean[i] * InverseRoot(square[i]);
    const float floored = value > -by.limit ? value : -by.limit;
    values[i] = floored < by.limit ? floored : by.limit;
    gradient[i] = 0;
  }
}

}  // namespace

constinit const FitKernels SUMITO_FIT_KERNELS = {LinearPass, NetworkPass, Merge, Adam};

}  // namespace sumito
