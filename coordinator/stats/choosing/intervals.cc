#include "coordinator/stats/choosing/intervals.h"

#include <algorithm>
#include <cmath>

#include "coordinator/stats/sprt.h"

namespace sumito {
namespace {

// The score between `inside` and `end` from which on all are rejected, or `end` if none is.
double Boundary(double inside, double end, auto rejects) {
  double outside = end;
  for (int step = 0; step < 32; ++step) {
    const double middle = (inside + outside) / 2;
    (rejects(middle) ? outside : inside) = middle;
  }
  return outside;
}

EloRange RangeOfTest(const UnitScores& scores, auto rejects) {
  if (scores.units() == 0) return {};
  const std::vector<ScoreCell> cells = scores.Cells();
  const double mean = MomentsOf(cells).mean;
  // After a sweep, only the cells that stand in for zeros would reject the end of the scale.
  const auto find = [&](double end) {
    if (scores.IsSweep() && std::abs(end - mean) < 0.5) return end;
    return Boundary(mean, end, [&](double score) { return rejects(cells, score, end); });
  };
  return RangeOfScores(find(0), find(1), scores.sides());
}

}  // namespace

EloRange LikelihoodRange(const UnitScores& scores) {
  return RangeOfTest(scores, [](const std::vector<ScoreCell>& cells, double score, double /*end*/) {
    return -2 * LikelihoodOfMean(cells, score) > kZ95 * kZ95;
  });
}

bool IsEloClamped(const UnitScores& scores) {
  const double mean = MomentsOf(scores.Cells()).mean;
  return scores.IsSweep() || std::min(mean, 1 - mean) < 0.001;
}

bool IsMarginSound(const UnitScores& scores) {
  const auto [low, high] = LikelihoodRange(scores);
  return low && high && !IsEloClamped(scores) &&
         std::abs(EstimateElo(scores).elo95 / ((*high - *low) / 2) - 1) < 0.25;
}

double SoundMargin(const UnitScores& scores) {
  const EloEstimate estimate = EstimateElo(scores);
  if (IsMarginSound(scores)) return estimate.elo95;
  const auto [low, high] = LikelihoodRange(scores);
  return std::max(std::abs(estimate.elo - low.value_or(estimate.elo)),
                  std::abs(high.value_or(estimate.elo) - estimate.elo));
}

EloRange AnytimeRange(const UnitScores& scores) {
  // Each bettor stakes a fixed share of its wealth. The least suits about a million units.
  constexpr int kBettors = 8;
  return RangeOfTest(scores, [](const std::vector<ScoreCell>& cells, double score, double end) {
    double wealth = 0;
    for (int bettor = 0; bettor < kBettors; ++bettor) {
      const double stake = std::ldexp(0.9, -bettor);
      double gain = 0;
      for (const ScoreCell& cell : cells)
        gain += cell.count * std::log1p(stake * ((cell.score - end) / (score - end) - 1));
      wealth += std::exp(std::min(gain, 100.0)) / kBettors;
    }
    return wealth >= 1 / 0.025;
  });
}

// By the delta method, for a mean over a deviation.
double NormalizedEloMargin(const Pentanomial& units, double nelo, int sides) {
  const std::vector<ScoreCell> cells = UnitScores(units).Cells();
  const Moments moments = MomentsOf(cells);
  const double scale = NormalizedEloPerDeviation(sides);
  double squares = 0;
  for (const ScoreCell& cell : cells) {
    const double z = (cell.score - moments.mean) / std::sqrt(moments.variance);
    squares += cell.count * std::pow(z - nelo / scale * (z * z - 1) / 2, 2);
  }
  return kZ95 * scale * std::sqrt(squares) / moments.count;
}

}  // namespace sumito
