#include "coordinator/stats/tuning/spsa_steps.h"

namespace sumito {

// Wide perturbations carry far more signal than the customary twentieth of the range. The rate
// falls with the length of the run, which needs to cross the same distance and should end still.
SpsaSteps ChooseSpsaSteps(const Axis& axis, uint64_t iterations) {
  const double least = axis.kind == Axis::Kind::kReal ? 0 : 0.5;
  return {std::max(least, 0.8 * axis.FirstWidth()),
          std::min(0.02, 0.004 * std::pow(2000 / static_cast<double>(iterations), 0.7))};
}

SpsaGains GainsAt(const SpsaSteps& steps, uint64_t k, uint64_t iterations) {
  constexpr double kAlpha = 0.602;
  constexpr double kGamma = 0.101;
  const auto n = static_cast<double>(iterations);
  const auto at = static_cast<double>(k);
  const double c = steps.c_end * std::pow(n / at, kGamma);
  const double a =
      steps.r_end * steps.c_end * steps.c_end * std::pow((n / 10 + n) / (n / 10 + at), kAlpha);
  return {c, a / (c * c)};
}

}  // namespace sumito
