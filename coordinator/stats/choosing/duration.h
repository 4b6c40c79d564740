// How many more units a test is expected to need.
#pragma once

#include "coordinator/stats/sprt.h"

namespace sumito {

// Averaged over the strengths that the results so far allow, beginning with those around the
// bounds. The log-likelihood ratio is taken for a Brownian motion.
double ExpectedUnitsLeft(const Sprt& sprt, const UnitScores& scores, double llr);

// Until the 95% interval reaches this far on either side, in Elo.
double ExpectedUnitsLeft(double elo95, const UnitScores& scores);

}  // namespace sumito
