// The step sizes of SPSA, on fishtest's schedule.
#pragma once

#include <cstdint>

#include "coordinator/stats/tuning/axis.h"

namespace sumito {

struct SpsaSteps {
  double c_end = 0;
  double r_end = 0;
};

// For a user who gives none.
SpsaSteps ChooseSpsaSteps(const Axis& axis, uint64_t iterations);

// The perturbation and the learning rate.
struct SpsaGains {
  double c;
  double r;
};

// `k` counts from 1.
SpsaGains GainsAt(const SpsaSteps& steps, uint64_t k, uint64_t iterations);

}  // namespace sumito
