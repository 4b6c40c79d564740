#include "coordinator/stats/choosing/duration.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sumito {
namespace {

// Of a unit's score, beginning as that of level games without draws.
Moments BlendedMoments(const UnitScores& scores) {
  constexpr double kPriorUnits = 8;
  const double even = 1.0 / scores.sides();
  const Moments seen = MomentsOf(scores.Cells());
  const double share = seen.count / (seen.count + kPriorUnits);
  return {seen.count, std::lerp(even, seen.mean, share),
          std::lerp(even * even * (1 - even), seen.variance, share)};
}

// For a motion of variance 1 that starts `below` over one barrier and `above` under the other.
double ExpectedExitTime(double drift, double below, double above) {
  if (std::abs(drift) < 1e-6) return below * above;
  if (drift < 0) return ExpectedExitTime(-drift, above, below);
  const double upward = std::expm1(-2 * drift * below) / std::expm1(-2 * drift * (below + above));
  return (upward * (below + above) - below) / drift;
}

}  // namespace

double ExpectedUnitsLeft(const Sprt& sprt, const UnitScores& scores, double llr) {
  if (sprt.Judge(llr) != Sprt::Verdict::kUndecided) return 0;
  const int sides = scores.sides();
  const Moments moments = BlendedMoments(scores);
  // Strengths are in deviations of a unit's score above equality.
  const auto deviations = [&](double score) {
    return (score - 1.0 / sides) / std::sqrt(moments.variance);
  };
  const auto hypothesis = [&](double elo) {
    return sprt.logistic ? deviations(ScoreOfElo(elo, sides))
                         : elo / NormalizedEloPerDeviation(sides);
  };
  const double gap = hypothesis(sprt.elo1) - hypothesis(sprt.elo0);
  const double middle = hypothesis(sprt.elo0) + gap / 2;
  const double seen = deviations(MomentsOf(scores.Cells()).mean) - middle;
  // The prior is a Cauchy distribution, so that a large difference is soon believed. Its quantiles
  // are weighted by the likelihood.
  constexpr int kQuantiles = 400;
  std::array<double, kQuantiles> strengths;
  std::array<double, kQuantiles> misfits;
  for (int i = 0; i < kQuantiles; ++i) {
    strengths[i] = gap / 2 * std::tan(std::numbers::pi * ((i + 0.5) / kQuantiles - 0.5));
    misfits[i] = moments.count * (strengths[i] - seen) * (strengths[i] - seen) / 2;
  }
  const double least = std::ranges::min(misfits);
  double weights = 0;
  double time = 0;
  for (int i = 0; i < kQuantiles; ++i) {
    const double weight = std::exp(least - misfits[i]);
    // No unit adds much more to the ratio than one of a deviation does.
    const double strength = strengths[i] / std::hypot(1, strengths[i]);
    weights += weight;
    time +=
        weight * ExpectedExitTime(strength / gap, llr - sprt.LowerBound(), sprt.UpperBound() - llr);
  }
  return time / weights / (gap * gap);
}

double ExpectedUnitsLeft(double elo95, const UnitScores& scores) {
  const Moments moments = BlendedMoments(scores);
  const double slope = kEloPerLogit / (moments.mean * (1 - moments.mean));
  const double units = moments.variance * std::pow(kZ95 * slope / elo95, 2);
  return std::max(0.0, units - static_cast<double>(scores.units()));
}

}  // namespace sumito
