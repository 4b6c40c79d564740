#include "eval/fit/kernels.h"

#include <Eigen/Core>
#include <cmath>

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

// Works through the hidden layer `Width` units at a time, which stay in registers.
template <int Width>
[[gnu::flatten]] float NetworkPassBy(const NetworkNumbers& network, const NetworkExample& example,
                                     float* gradient) {
  using Units = Eigen::Array<float, Width, 1>;
  const auto read = [&](size_t at) { return Eigen::Map<const Units>(network.values + at); };
  const size_t outputs = (network.rows + example.stage) * network.hidden;
  const size_t bias = (network.rows + kNetworkStages) * network.hidden + example.stage;
  Eigen::Array<float, kMaxHiddenUnits, 1> clipped;
  float logit = network.values[bias];
  for (size_t first = 0; first < network.hidden; first += Width) {
    Units sum = Units::Zero();
    for (size_t i = 0; i < example.row_count; ++i)
      sum += read(example.rows[i] * network.hidden + first);
    sum = sum.max(0).min(1);
    clipped.segment<Width>(static_cast<Index>(first)) = sum;
    logit += (sum.square() * read(outputs + first)).sum();
  }
  if (gradient == nullptr) return logit;
  const float error = 1 / (1 + expf(-logit)) - example.target;
  gradient[bias] += error;
  for (size_t first = 0; first < network.hidden; first += Width) {
    const Units unit = clipped.segment<Width>(static_cast<Index>(first));
    Eigen::Map<Units>(gradient + outputs + first) += error * unit.square();
    // The slope is zero where the unit is clipped at 1, as it is at 0.
    const Units back = 2 * error * (unit - unit.floor()) * read(outputs + first);
    for (size_t i = 0; i < example.row_count; ++i)
      Eigen::Map<Units>(gradient + example.rows[i] * network.hidden + first) += back;
  }
  return logit;
}

float NetworkPass(const NetworkNumbers& network, const NetworkExample& example, float* gradient) {
#ifdef __AVX512F__
  if (network.hidden % 128 == 0) return NetworkPassBy<128>(network, example, gradient);
#endif
  return network.hidden % 64 == 0 ? NetworkPassBy<64>(network, example, gradient)
                                  : NetworkPassBy<kHiddenMultiple>(network, example, gradient);
}

void Merge(float* from, float* to, size_t count) {
  Floats source(from, static_cast<Index>(count));
  Floats(to, source.size()) += source;
  source.setZero();
}

// Adam with decoupled weight decay (Loshchilov and Hutter, 2019). Rows are updated only when they
// are used, so there is no bias correction; the caller warms the rate up instead.
void Adam(const AdamStep& step, float* values, float* gradient, float* mean, float* square,
          size_t count) {
  const auto size = static_cast<Index>(count);
  Floats g(gradient, size);
  Floats m(mean, size);
  Floats v(square, size);
  Floats w(values, size);
  // The tiny additions keep dead units' moments from sinking into slow subnormal numbers.
  m = 0.9F * m + (0.1F * step.gradient_scale) * g + 1e-20F;
  v = 0.995F * v + 0.005F * (step.gradient_scale * g).square() + 1e-18F;
  w = ((1 - step.decay) * w - step.rate * m * v.rsqrt()).max(-step.limit).min(step.limit);
  g.setZero();
}

}  // namespace

constinit const FitKernels SUMITO_FIT_KERNELS = {LinearPass, NetworkPass, Merge, Adam};

}  // namespace sumito
