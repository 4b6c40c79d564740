#include "coordinator/stats/tuning/brink.h"

#include <Eigen/Core>
#include <Eigen/LU>
#include <cmath>
#include <vector>

namespace sumito {
namespace {

// One of a contrast's two values, which a step passes as it moves in from the side.
struct Crossing {
  double place;  // Greater toward that side.
  double sign;   // Of the value, in the contrast.
  bool is_outer;
  const Contrast* contrast;
};

struct Candidate {
  Brink brink;
  double log_evidence;  // It includes the prior, which is the gap's width.
};

Eigen::Vector2d Powers(const Region& region, const Contrast& contrast) {
  const double first = (contrast.first - region.centre) / region.width();
  const double second = (contrast.second - region.centre) / region.width();
  return {first - second, first * first - second * second};
}

}  // namespace

Brink FindBrink(const Region& region, std::span<const Contrast> contrasts, double depth, int side) {
  // The parabola's prior has a curvature of -depth, and deviations of twice that.
  Eigen::Matrix2d gram = Eigen::Matrix2d::Identity() / (4 * depth * depth);
  Eigen::Vector2d moment(0, -1 / (4 * depth));
  std::vector<Crossing> crossings;
  for (const Contrast& contrast : contrasts) {
    const Eigen::Vector2d row = Powers(region, contrast);
    gram += contrast.precision * row * row.transpose();
    moment += contrast.precision * contrast.elo * row;
    const bool first_is_outer = side * contrast.first > side * contrast.second;
    crossings.push_back({side * contrast.first, 1, first_is_outer, &contrast});
    crossings.push_back({side * contrast.second, -1, !first_is_outer, &contrast});
  }
  std::ranges::stable_sort(crossings, std::greater<>(), &Crossing::place);
  const Eigen::Matrix2d inverse = gram.inverse();

  // The step's products with itself, with the results and with the powers.
  double square = 1 / (kBrinkDeviation * kBrinkDeviation);
  double elo = -kBrinkFall * square;
  Eigen::Vector2d shared = Eigen::Vector2d::Zero();
  std::vector<Candidate> candidates;
  for (size_t i = 0; i + 1 < crossings.size(); ++i) {
    const auto& [place, sign, is_outer, contrast] = crossings[i];
    square += is_outer ? contrast->precision : -contrast->precision;
    elo += sign * contrast->precision * contrast->elo;
    shared += sign * contrast->precision * Powers(region, *contrast);
    const double next = crossings[i + 1].place;
    const double precision = square - shared.dot(inverse * shared);
    if (next == place || precision <= 0) continue;
    const double fall = shared.dot(inverse * moment) - elo;
    candidates.push_back(
        {{side * next, side * place},
         (fall * fall / precision - std::log(precision)) / 2 + std::log(place - next)});
  }
  if (candidates.empty()) return {};

  auto [brink, most] = std::ranges::max(candidates, {}, &Candidate::log_evidence);
  double total = 0;
  for (const Candidate& each : candidates) total += std::exp(each.log_evidence - most);
  brink.log_discount = std::log(total * std::abs(brink.fallen - brink.safe) /
                                (crossings.front().place - crossings.back().place));
  return brink;
}

}  // namespace sumito
