#include "coordinator/stats/elo.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/rules/position.h"

namespace sumito {

UnitScores::UnitScores(int sides)
    : sides_(sides),
      step_(sides == 2 ? kGamePoints / 2 : 1),
      counts_(sides * kGamePoints / step_ + 1) {}

UnitScores::UnitScores(const Pentanomial& pentanomial) : UnitScores(2) {
  counts_.assign(pentanomial.begin(), pentanomial.end());
}

uint64_t UnitScores::units() const { return std::reduce(counts_.begin(), counts_.end()); }

bool UnitScores::IsSweep() const {
  return units() > 0 && std::max(counts_.front(), counts_.back()) == units();
}

Pentanomial UnitScores::ToPentanomial() const {
  Pentanomial quarters{};
  const size_t last = counts_.size() - 1;
  for (size_t i = 0; i <= last; ++i) quarters[(8 * i + last) / (2 * last)] += counts_[i];
  return quarters;
}

std::vector<ScoreCell> UnitScores::Cells() const {
  std::vector<ScoreCell> cells;
  cells.reserve(5);
  const size_t last = counts_.size() - 1;
  for (size_t i = 0; i <= last; ++i) {
    if (counts_[i] == 0 && 4 * i % last != 0) continue;
    cells.push_back({static_cast<double>(i) / static_cast<double>(last),
                     counts_[i] > 0 ? static_cast<double>(counts_[i]) : 0.001});
  }
  return cells;
}

Moments MomentsOf(std::span<const ScoreCell> cells) {
  Moments moments;
  for (const ScoreCell& cell : cells) {
    moments.count += cell.count;
    moments.mean += cell.count * cell.score;
  }
  moments.mean /= moments.count;
  for (const ScoreCell& cell : cells)
    moments.variance += cell.count * (cell.score - moments.mean) * (cell.score - moments.mean);
  moments.variance /= moments.count;
  return moments;
}

double EloOfScore(double score, int sides) {
  score = std::clamp(score, 0.001, 0.999);
  return 400 * std::log10((sides - 1) * score / (1 - score));
}

double ScoreOfElo(double elo, int sides) {
  return 1 / (1 + (sides - 1) * std::pow(10, -elo / 400));
}

double NormalCdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

double NormalizedEloPerDeviation(int sides) { return 800 / std::numbers::ln10 / std::sqrt(sides); }

EloEstimate EstimateElo(const UnitScores& scores) {
  const int sides = scores.sides();
  const Moments moments = MomentsOf(scores.Cells());
  const double error = std::sqrt(moments.variance / moments.count);
  const double lead = moments.mean - 1.0 / sides;
  return {.elo = EloOfScore(moments.mean, sides),
          .elo95 = (EloOfScore(moments.mean + kZ95 * error, sides) -
                    EloOfScore(moments.mean - kZ95 * error, sides)) /
                   2,
          .los = NormalCdf(lead / error),
          .nelo = lead / std::sqrt(moments.variance) * NormalizedEloPerDeviation(sides),
          .nelo95 = kZ95 / std::sqrt(moments.count) * NormalizedEloPerDeviation(sides)};
}

EloRange RangeOfScores(double low, double high, int sides) {
  const auto elo = [&](double score) {
    return 400 * std::log10((sides - 1) * score / (1 - score));
  };
  EloRange range;
  if (low > 0) range.low = elo(low);
  if (high < 1) range.high = elo(high);
  return range;
}

double ShareMargin(double share, double count) {
  if (count == 0) return 1;
  const double spread = kZ95 * kZ95 / count;
  return std::sqrt(spread * share * (1 - share) + spread * spread / 4) / (1 + spread);
}

}  // namespace sumito
