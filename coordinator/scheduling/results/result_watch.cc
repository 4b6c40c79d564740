#include "coordinator/scheduling/results/result_watch.h"

#include <algorithm>

#include "coordinator/jobs/playing/game_job.h"

namespace sumito {
namespace {

// Thousands of workers are each tested after every batch, so chance alone goes a long way.
constexpr double kDamningDistance = 6.5;
constexpr double kLeastUnits = 30;

}  // namespace

void ResultWatch::Tally::Add(const Tally& other, double sign) {
  units += sign * other.units;
  forfeits += sign * other.forfeits;
  score += sign * other.score;
  squares += sign * other.squares;
}

double ResultWatch::Distance(double own_mean, double own_units, double rest_mean, double rest_units,
                             double variance) {
  return (own_mean - rest_mean) /
         std::sqrt(std::max(variance, 0.02) * (1 / own_units + 1 / rest_units));
}

void ResultWatch::Forget(const std::string& worker) {
  all_.Add(workers_[worker], -1);
  workers_.erase(worker);
}

std::optional<std::string> ResultWatch::Add(const std::string& worker,
                                            const v1::UnitSummaries& units, bool compare_scores) {
  Tally& own = workers_[worker];
  for (const v1::UnitSummary& unit : units.units()) {
    const double score =
        compare_scores ? static_cast<double>(PairPoints(unit)) / (kGamePoints * unit.games_size())
                       : 0;
    const Tally one = {1, std::ranges::any_of(unit.games(), IsForfeit) ? 1.0 : 0.0, score,
                       score * score};
    own.Add(one, 1);
    all_.Add(one, 1);
  }
  Tally rest = all_;
  rest.Add(own, -1);
  if (workers_.size() < 3 || std::min(own.units, rest.units) < kLeastUnits) return std::nullopt;
  const double forfeit_rate = all_.forfeits / all_.units;
  if (own.forfeits >= 10 &&
      Distance(own.forfeits / own.units, own.units, rest.forfeits / rest.units, rest.units,
               forfeit_rate * (1 - forfeit_rate)) > kDamningDistance) {
    return fmt::format(
        "engines crash or lose on time in {:.0f}% of its units, against {:.0f}% elsewhere",
        100 * own.forfeits / own.units, 100 * rest.forfeits / rest.units);
  }
  const double variance = all_.squares / all_.units - std::pow(all_.score / all_.units, 2);
  const auto distance = [&](const Tally& a, const Tally& b) {
    return std::abs(Distance(a.score / a.units, a.units, b.score / b.units, b.units, variance));
  };
  if (distance(own, rest) <= kDamningDistance) return std::nullopt;
  // One odd worker with many games drags the others' mean along, so most of them must differ from
  // this one.
  const auto apart = std::ranges::count_if(workers_, [&](const auto& other) {
    return other.second.units > 0 &&
           std::abs(other.second.score / other.second.units - own.score / own.units) >
               std::abs(rest.score / rest.units - own.score / own.units) * 0.7;
  });
  if (2 * apart <= std::ssize(workers_)) return std::nullopt;
  return fmt::format("the first engine scores {:.0f}% on it, against {:.0f}% elsewhere",
                     100 * own.score / own.units, 100 * rest.score / rest.units);
}

}  // namespace sumito
