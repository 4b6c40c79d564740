#include "coordinator/stats/choosing/groups.h"

#include <algorithm>
#include <cmath>

#include "coordinator/stats/elo.h"

namespace sumito {
namespace {

double TwoSidedChance(double sum, double variance) {
  return variance > 1e-9 ? 2 * NormalCdf(-std::abs(sum) / std::sqrt(variance)) : 1;
}

}  // namespace

void RunningMean::Add(double value) {
  const double before = value - mean_;
  mean_ += before / ++count_;
  spread_ += before * (value - mean_);
}

Estimate RunningMean::Interval() const {
  const double margin = kZ95 * std::sqrt(spread_ / std::max(1.0, count_ * (count_ - 1)));
  return {mean_, mean_ - margin, mean_ + margin};
}

// The variance is taken about `centre`, so that a few like results do not look certain.
double RunningMean::ChanceOf(double centre) const {
  const double gap = mean_ - centre;
  return TwoSidedChance(count_ * gap, spread_ + count_ * gap * gap);
}

void GroupScore::Add(double games, double points, double unit_points) {
  ++units_;
  games_ += games;
  points_ += points;
  games_games_ += games * games;
  games_points_ += games * points;
  points_points_ += points * points;
  games_unit_ += games * unit_points;
  points_unit_ += points * unit_points;
}

double GroupScore::SpreadAbout(double score) const {
  return std::max(0.0, points_points_ - 2 * score * games_points_ + score * score * games_games_);
}

// Wilson's interval, for as many independent games as would vary as much. One unit of the greatest
// variance is added, since the others may happen to agree.
Estimate GroupScore::Score() const {
  if (games_ == 0) return {0, 0, 1};
  const double score = points_ / games_;
  const double spread = SpreadAbout(score) + games_games_ / units_ / 4;
  const double count = std::max(units_, score * (1 - score) * games_ * games_ / spread);
  const double centre = (score * count + kZ95 * kZ95 / 2) / (count + kZ95 * kZ95);
  const double margin = ShareMargin(score, count);
  return {score, std::clamp(centre - margin, 0.0, score), std::clamp(centre + margin, score, 1.0)};
}

double GroupScore::ChanceAgainstRest(const RunningMean& all, int unit_games) const {
  const double score = all.mean() / unit_games;
  const double share = games_ / (all.count() * unit_games);
  const double surplus = points_ - score * games_;
  const double with_all = points_unit_ - score * games_unit_ - all.mean() * surplus;
  const double variance = SpreadAbout(score) - 2 * share * with_all + share * share * all.spread();
  // A small group may have met none of the rarer results, so it varies at least as the whole does.
  return TwoSidedChance(surplus, std::max(variance, share * (1 - share) * all.spread()));
}

double HolmThreshold(std::vector<double> chances, double error_rate) {
  std::ranges::sort(chances);
  double threshold = -1;
  for (size_t left = chances.size(); const double chance : chances) {
    if (chance * static_cast<double>(left--) > error_rate) break;
    threshold = chance;
  }
  return threshold;
}

}  // namespace sumito
