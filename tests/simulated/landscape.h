// Engines whose strength is a known function of their options, and noisy games between them.
#pragma once

#include <cmath>
#include <span>
#include <string_view>
#include <vector>

#include "coordinator/stats/elo.h"
#include "coordinator/stats/tuning/tuner.h"

namespace sumito {

// The score of a pair without draws, whose opening favours one side by about 100 Elo.
inline double PlayPair(double elo, Random& random) {
  const double bias = 350 * (random.Uniform() - 0.5);
  // The bias blunts a difference in strength, and this restores it.
  const double lead = 1.083 * elo;
  return (random.Uniform() < ScoreOfElo(lead + bias) ? 0.5 : 0) +
         (random.Uniform() < ScoreOfElo(lead - bias) ? 0.5 : 0);
}

// Options run from 0 to 1, and the start is 60 Elo below the top. Each is a parabola, with
// curvatures that differ tenfold, except in these shapes:
//   idle     every other option does nothing
//   coupled  options come in twos, with a correlation of 0.7
//   edge     every third is best at the end of its range
//   skewed   each rises exponentially on one side, and falls linearly on the other
//   cliff    two lose 300 Elo just past their best values
//   crash    the same two crash the engine there
//   narrow   each is 25 times as steep, and levels off 150 Elo down
class Landscape {
 public:
  Landscape(std::string_view shape, size_t options, uint64_t seed) : shape_(shape) {
    Random random(Mix(seed, options));
    std::vector<double> start(options);
    do {
      Draw(random, start);
    } while (std::abs(Loss(start) - 60) > 0.1);
    for (const double value : start) axes_.push_back({Axis::Kind::kReal, 0, 1, value});
  }

  const std::vector<Axis>& axes() const { return axes_; }
  bool IsIdle(size_t i) const { return shape_ == "idle" && i % 2 == 1; }

  // With the other options at `values`.
  double BestValue(size_t i, std::span<const double> values) const {
    if (!IsCoupled(i)) return best_[i];
    return best_[i] - kCorrelation * Scaled(i ^ 1, values) / std::sqrt(curvature_[i]);
  }

  bool Crashes(std::span<const double> values) const {
    return shape_ == "crash" && (IsOverBrink(0, values) || IsOverBrink(1, values));
  }

  // The Elo below the top.
  double Loss(std::span<const double> values) const {
    double loss = Crashes(values) ? 1000 : 0;
    for (size_t i = 0; i < values.size(); ++i) {
      const double offset = values[i] - best_[i];
      double own = curvature_[i] * offset * offset;
      if (skewed_) {
        const double skew = i % 2 == 0 ? 4 : -4;
        own = 2 * curvature_[i] * (std::expm1(skew * offset) - skew * offset) / (skew * skew);
      }
      if (narrow_) own = 25 * own / (1 + 25 * own / 150);
      if (IsEdge(i)) own = own / 4 - curvature_[i] * offset / 20;
      if (IsCoupled(i)) own += kCorrelation * Scaled(i, values) * Scaled(i ^ 1, values);
      loss += own + (IsOverBrink(i, values) ? 300 : 0);
    }
    return loss;
  }

  double Play(const Tuner::Players& players, Random& random) const {
    return PlayPair(Loss(players[1]) - Loss(players[0]), random);
  }

  // Plays the tuner's next units.
  void Run(Tuner& tuner, uint64_t units, Random& random) const {
    for (; units > 0; --units) {
      const Tuner::Players players = tuner.Plan(tuner.folded());
      tuner.Fold(Play(players, random), {Crashes(players[0]), Crashes(players[1])});
    }
  }

 private:
  static constexpr double kCorrelation = 0.7;

  // The start lies in a random direction, and the range may end before it has lost enough.
  void Draw(Random& random, std::vector<double>& start) {
    best_ = curvature_ = start;
    std::vector<double> away = start;
    for (size_t i = 0; i < start.size(); ++i) {
      best_[i] = IsEdge(i) ? 1 : 0.3 + 0.4 * random.Uniform();
      curvature_[i] = IsIdle(i) ? 0 : 150 * std::pow(10, random.Uniform());
      away[i] = DrawNormal(random);
      if (IsEdge(i) || HasBrink(i)) away[i] = -std::abs(away[i]);
    }
    for (double near = 0, far = 1; far - near > 1e-6;) {
      const double distance = (near + far) / 2;
      for (size_t i = 0; i < start.size(); ++i)
        start[i] = std::clamp(best_[i] + distance * away[i], 0.0, 1.0);
      (Loss(start) < 60 ? near : far) = distance;
    }
  }

  bool IsEdge(size_t i) const { return edge_ && i % 3 == 0; }
  bool IsCoupled(size_t i) const { return coupled_ && (i ^ 1) < best_.size(); }
  bool HasBrink(size_t i) const { return i < 2 && (shape_ == "cliff" || shape_ == "crash"); }
  bool IsOverBrink(size_t i, std::span<const double> values) const {
    return i < values.size() && HasBrink(i) && values[i] > best_[i] + 0.05;
  }
  double Scaled(size_t i, std::span<const double> values) const {
    return std::sqrt(curvature_[i]) * (values[i] - best_[i]);
  }

  std::string_view shape_;
  bool edge_ = shape_ == "edge";
  bool coupled_ = shape_ == "coupled";
  bool skewed_ = shape_ == "skewed";
  bool narrow_ = shape_ == "narrow";
  std::vector<double> best_;
  std::vector<double> curvature_;
  std::vector<Axis> axes_;
};

}  // namespace sumito
