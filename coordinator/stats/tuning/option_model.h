// What a tune knows about one option, and which of its values it tries next.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "coordinator/stats/tuning/crashes.h"
#include "coordinator/stats/tuning/curve.h"

namespace sumito {

// All of it is with the other options at their tuned values.
struct OptionEffect {
  bool effective = false;  // Whether the option measurably changes strength.
  double value = 0;        // The best, or the start if the option seems to do nothing.
  double low = 0;          // The 95% interval of the best value.
  double high = 0;
  double elo = 0;  // What `value` gains over the start, by the model.
  double elo95 = 0;
  // Each is a value, its Elo against `value`, and the ends of that Elo's 95% interval.
  std::vector<std::array<double, 4>> curve;
  std::vector<double> crashes;  // Values that crash the engine.
};

class OptionModel {
 public:
  // Two values that meet in some of a stage's units, and how that went.
  struct Duel {
    double first = 0;
    double second = 0;
    double share = 0;      // Of the stage's units.
    double predicted = 0;  // The Elo by which `first` wins.
    double weight = 0;
    double moment = 0;  // The measured Elo, times `weight`.

    void Transfer(auto& archive) { archive(first, second, share, predicted, weight, moment); }
  };

  // How much steeper this option's curve was in a stage than it is now, since others have moved.
  struct Tilt {
    double slope = 0;
    double variance = 0;
  };

  // What a fit needs from the tune as a whole.
  struct Context {
    std::vector<Tilt> tilts;  // By stage.
    double dispersion;        // Weights are precisions once they are divided by this.
    double depth;             // The Elo that the region's edges should lose.
    double reach;
    CurvePosterior::ShapeShares shapes;
  };

  explicit OptionModel(const Axis& axis);

  // Adds a stage, whose duels lie in the region.
  void AddStage(double depth);
  // `chance` is uniform in [0, 1).
  size_t ChooseDuel(size_t stage, double chance) const;
  const Duel& duel(size_t stage, size_t index) const { return stages_[stage].duels[index]; }
  // The average of the values played in a stage.
  double midpoint(size_t stage) const { return stages_[stage].midpoint; }
  void AddResult(size_t stage, size_t index, double weight, double residual);

  // Fits the curve, and moves the region to its top.
  void Refit(const Context& context);
  OptionEffect Describe(const Context& context) const;

  const Axis& axis() const { return axis_; }
  // Whether the differences between its values mean anything, so that it can have cross terms.
  bool IsOrdered() const { return axis_.kind != Axis::Kind::kChoice || axis_.high == 1; }
  double centre() const { return region_.centre; }
  bool IsEffective() const;
  double Best() const;
  // The root of the curvature.
  double Steepness() const;
  const CurvePosterior::ShapeShares& shapes() const { return shapes_; }
  CrashRecord& crashes() { return crashes_; }

  void Transfer(auto& archive) {
    archive(region_, curve_, log_evidence_, shapes_, stages_, crashes_);
  }

 private:
  struct Stage {
    std::vector<Duel> duels;
    double midpoint = 0;

    void Transfer(auto& archive) { archive(duels, midpoint); }
  };

  CurvePosterior Fit(const Context& context) const;
  std::vector<double> Candidates() const;
  double Loss(double value) const { return curve_.At(region_.centre) - curve_.At(value); }
  double NextCentre() const;
  double NextWidth(int side, double depth) const;
  double Probe(double offset) const;
  std::vector<Duel> OrderedDuels() const;
  std::vector<Duel> ChoiceDuels() const;

  Axis axis_;
  Region region_;
  Curve curve_;
  double log_evidence_ = 0;
  CurvePosterior::ShapeShares shapes_ = CurvePosterior::kUsualShapes;
  std::vector<Stage> stages_;
  CrashRecord crashes_;
};

}  // namespace sumito
