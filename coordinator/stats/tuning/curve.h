// Strength against one option, as a posterior distribution over curves.
//
// The posterior averages Bayesian linear regressions of several shapes (a parabola, a lopsided one,
// a cliff and so on) and several depths, each weighted by its evidence.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "coordinator/stats/tuning/axis.h"
#include "coordinator/stats/tuning/brink.h"
#include "coordinator/stats/tuning/contrast.h"
#include "core/random/random.h"

namespace sumito {

// One curve, as coefficients of terms that are laid out over a region.
struct Curve {
  Region region;
  double origin = 0;     // Of its logarithmic terms: a little below the range.
  bool choices = false;  // Then there is one coefficient for each.
  // Each of these is below the centre, and then above.
  std::array<double, 2> ends{};  // Of the range.
  std::array<Brink, 2> brinks{};
  std::vector<double> coefficients;

  // In Elo, up to a constant.
  double At(double value) const;
  void Transfer(auto& archive) { archive(region, origin, choices, ends, brinks, coefficients); }
};

class CurvePosterior {
 public:
  static constexpr int kShapes = 12;
  using ShapeShares = std::array<double, kShapes>;
  static constexpr ShapeShares kUsualShapes = {0.3,  0.2,  0.15, 0.1,  0.1, 0.05,
                                               0.02, 0.02, 0.03, 0.03, 0.1, 0.1};

  // Adds to a prior on the shape what another option's posterior says of it.
  static void LearnShapes(ShapeShares& prior, const ShapeShares& other);

  // The depths tried lie around `depth`, the Elo lost at the region's edges. The top is expected
  // within `reach` first widths of the start, and `shapes` is the prior on the shape.
  CurvePosterior(const Axis& axis, const Region& region, std::span<const Contrast> contrasts,
                 double depth, double reach, const ShapeShares& shapes);

  // These are given that the option has an effect.
  const Curve& mean() const { return mean_; }
  const ShapeShares& shapes() const { return shapes_; }
  // Random curves, each as its Elo at `values`.
  std::vector<std::vector<double>> Draw(std::span<const double> values, int count,
                                        Random& random) const;

  // The log of the Bayes factor against its having none.
  double log_evidence() const { return log_evidence_; }

 private:
  struct Regression {
    int shape;
    double weight;
    std::vector<double> mean;
    std::vector<double> factor;  // The Cholesky factor of the precision.
  };

  std::vector<Regression> regressions_;
  Curve mean_;
  ShapeShares shapes_{};
  double log_evidence_ = 0;
};

// A standard normal deviate.
double DrawNormal(Random& random);

}  // namespace sumito
