#include "coordinator/stats/choosing/race.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

#include "coordinator/stats/elo.h"

namespace sumito {
namespace {

// The deviation of a prior on ratings, which keeps that of a player who loses everything finite.
constexpr double kRatingPrior = 1000;
// The units of games without draws that a player's dispersion begins with.
constexpr double kDispersionPrior = 10;

}  // namespace

class Race::Covariance {
 public:
  // The inverse of the information, as the product of this matrix's transpose with it.
  Eigen::MatrixXd root;
  // By player: the variance of its scores, over that which the information assumes.
  Eigen::ArrayXd dispersion;

  double OfDifference(uint32_t a, uint32_t b) const {
    return (root.col(a) - root.col(b)).squaredNorm() * std::max(dispersion[a], dispersion[b]);
  }
};

Race::Race(const Settings& settings)
    : settings_(settings),
      next_look_(2 * uint64_t{settings.players}),
      standings_(settings.players),
      meetings_(size_t{settings.players} * settings.players),
      stages_{{0, 0, std::vector<uint32_t>(settings.players)}} {
  std::iota(stages_[0].players.begin(), stages_[0].players.end(), 0);
}

// The circle method. With an even number, the last player stays put and meets the odd one out.
Race::Pairing Race::Plan(uint64_t unit) const {
  const Stage& stage = std::ranges::upper_bound(stages_, unit, {}, &Stage::first_unit)[-1];
  const size_t count = stage.players.size();
  const uint64_t round = stage.first_round + (unit - stage.first_unit) / (count / 2);
  const size_t table = (unit - stage.first_unit) % (count / 2) + count % 2;
  const size_t circle = count - 1 + count % 2;
  uint32_t first = stage.players[(round + table) % circle];
  uint32_t second = stage.players[table == 0 ? count - 1 : (round + circle - table) % circle];
  if (round / circle % 2 == 1) std::swap(first, second);
  return {first, second, round};
}

void Race::Fold(double score) {
  const Pairing pairing = Plan(folded_);
  Meetings& meetings = meetings_[size_t{pairing.first} * settings_.players + pairing.second];
  meetings = {meetings.count + 1, meetings.sum + score, meetings.squares + score * score};
  ++standings_[pairing.first].units;
  ++standings_[pairing.second].units;
  standings_[pairing.first].score += score;
  standings_[pairing.second].score += 1 - score;
  if (++folded_ < next_look_) return;
  next_look_ = folded_ + std::max<uint64_t>(settings_.players, folded_ / 50);
  Judge();
}

// One step of Newton's method from the last ratings, which are never far off.
Race::Covariance Race::Rate() {
  const auto count = static_cast<Eigen::Index>(settings_.players);
  const double tightness = 1 / (kRatingPrior * kRatingPrior);
  Eigen::MatrixXd information = tightness * Eigen::MatrixXd::Identity(count, count);
  Eigen::VectorXd gradient(count);
  for (Eigen::Index a = 0; a < count; ++a) gradient[a] = -tightness * standings_[a].elo;
  Eigen::ArrayXd assumed = Eigen::ArrayXd::Constant(count, kDispersionPrior / 4);
  Eigen::ArrayXd seen = assumed / 2;
  for (Eigen::Index a = 0; a < count; ++a) {
    for (Eigen::Index b = 0; b < count; ++b) {
      const auto [units, sum, squares] = meetings_[a * count + b];
      if (units == 0) continue;
      const double p = ScoreOfElo(standings_[a].elo - standings_[b].elo, settings_.sides);
      // Without the floor, a player who lost every game would have a rating too vague to drop.
      const double variance = units * std::max(0.04, p * (1 - p));
      for (const auto& [own, other, sign] : {std::tuple(a, b, 1), std::tuple(b, a, -1)}) {
        gradient[own] += sign * (sum - units * p) / kEloPerLogit;
        information(own, own) += variance / (kEloPerLogit * kEloPerLogit);
        information(own, other) -= variance / (kEloPerLogit * kEloPerLogit);
        assumed[own] += variance;
        seen[own] += squares - 2 * p * sum + units * p * p;
      }
    }
  }
  const Eigen::LLT<Eigen::MatrixXd> cholesky(information);
  const Eigen::VectorXd step = cholesky.solve(gradient);
  const double damping = std::min(1.0, 200 / step.cwiseAbs().maxCoeff());
  for (Eigen::Index a = 0; a < count; ++a) standings_[a].elo += damping * step[a];
  return {cholesky.matrixL().solve(Eigen::MatrixXd::Identity(count, count)), seen / assumed};
}

// Robbins' normal mixture, one-sided. It is tightest at about the error where a race is decided.
double Race::Radius(double variance) const {
  const double risk = (1 - settings_.confidence) / (settings_.players - 1);
  const double spread = 1 + settings_.margin * settings_.margin * 2 / variance;
  return std::sqrt(2 * variance * spread / (spread - 1) *
                   std::log(1 + std::sqrt(spread) / (2 * risk)));
}

void Race::Drop(const Covariance& covariance) {
  std::vector<uint32_t> left = stages_.back().players;
  leader_ = std::ranges::max(left, {}, [&](uint32_t a) { return standings_[a].elo; });
  for (uint32_t a = 0; a < settings_.players; ++a) {
    Standing& standing = standings_[a];
    const double variance = covariance.OfDifference(a, leader_);
    const double radius = a == leader_ ? 0 : Radius(variance);
    standing.error = std::sqrt(variance);
    standing.most = standing.elo - standings_[leader_].elo + radius;
    standing.least = standing.most - 2 * radius;
    if (standing.most < 0 && standing.dropped_at == 0) standing.dropped_at = folded_;
  }
  std::erase_if(left, [&](uint32_t a) { return standings_[a].dropped_at != 0; });
  decided_ =
      std::ranges::all_of(left, [&](uint32_t a) { return standings_[a].most <= settings_.margin; });
  if (left.size() == stages_.back().players.size() || decided_) return;
  // The new stage begins with a fresh opening, after the units that may be in play.
  const uint64_t first = folded_ + settings_.lag - 1;
  stages_.push_back({first, Plan(first - 1).round + 1, std::move(left)});
}

void Race::Judge() {
  if (folded_ > 0 && !decided_) Drop(Rate());
}

double Race::ExpectedUnitsLeft() const {
  if (decided_) return 0;
  // The error of a difference between level players who have each played one unit.
  const double variance = 4 * kEloPerLogit * kEloPerLogit;
  // A leader is ahead by about a quarter of the margin through luck alone.
  const auto units_to_reach = [&](double radius) {
    double units = 1;
    while (Radius(variance / units) > radius) units *= 1.1;
    return units;
  };
  double total = 0;
  double longest = 0;
  for (const uint32_t a : stages_.back().players) {
    if (a == leader_) continue;
    const Standing& standing = standings_[a];
    const double behind =
        std::max(standings_[leader_].elo - standing.elo - standing.error, settings_.margin / 4);
    const double units = std::max(
        0.0, units_to_reach(behind + settings_.margin) - static_cast<double>(standing.units));
    total += units;
    longest = std::max(longest, units);
  }
  return (total + longest) / 2;
}

}  // namespace sumito
