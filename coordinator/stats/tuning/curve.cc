#include "coordinator/stats/tuning/curve.h"

#include <Eigen/Cholesky>
#include <numbers>
#include <numeric>

namespace sumito {
namespace {

// The terms are z, z² and z·|z|, where z is the distance from the centre in widths of the region,
// the same distance u and u² on a logarithmic scale, and on each side a smooth step between each
// two of these distances.
constexpr std::array<double, 7> kKnots = {0, 0.5, 1, 1.5, 2.5, 5, 15};
constexpr int kPowers = 5;
constexpr int kSteps = kKnots.size() - 1;
// Then come, for each side, a step at its brink and the square of the distance from the range's
// end.
constexpr int kBrinkTerms = kPowers + 2 * kSteps;
constexpr int kEndTerms = kBrinkTerms + 2;
constexpr int kTerms = kEndTerms + 2;

constexpr int kDepths = 7;
constexpr double kDepthRatio = 2.4;
constexpr double kCliffElo = 150;
// How much likelier an option is to be best at an end of its range if it starts there.
constexpr double kNearEndOdds = 20;
// One option's brink says little about another's.
constexpr double kSharedBrink = 0.2;

// The Elo that an option is expected to lose at a first width from its best value.
constexpr double kUsualDepth = 30;

// A prior, in shares of the depth. All but `bend` are standard deviations.
struct Shape {
  double slope;
  double bend;  // The mean of the curvature.
  double curvature;
  double lopsidedness;
  double steps;
  int cliff = 0;             // The side that it is on.
  bool logarithmic = false;  // Its slope and curvature are those of u.
  bool peak = false;         // It falls at once, and then levels off.
  int brink = 0;             // The side on which it falls all at once.
  int end = 0;  // The end of the range to which it rises. Its curvature is about that end.
};
constexpr std::array<Shape, CurvePosterior::kShapes> kShapeTable = {{
    {1, 1, 0.35, 0.03, 0.005},                  // A parabola.
    {1, 1, 0.35, 0.4, 0.08},                    // A lopsided one.
    {1, 1, 0.5, 0.03, 0.02, 0, true},           // One in the logarithm.
    {2, 1, 1, 0.7, 0.6},                        // Rough.
    {0.5, 0.1, 0.05, 0.03, 0.01},               // Nearly straight.
    {0.1, 0, 0.1, 0.14, 0.05, 0, false, true},  // A narrow peak.
    {2, 1, 1, 0.4, 0.1, -1},                    // A cliff below.
    {2, 1, 1, 0.4, 0.1, 1},                     // A cliff above.
    {.slope = 1, .bend = 1, .curvature = 0.35, .lopsidedness = 0.07, .steps = 0.01, .brink = -1},
    {.slope = 1, .bend = 1, .curvature = 0.35, .lopsidedness = 0.07, .steps = 0.01, .brink = 1},
    {.slope = 0.3, .bend = 1, .curvature = 0.5, .lopsidedness = 0.03, .steps = 0.01, .end = -1},
    {.slope = 0.3, .bend = 1, .curvature = 0.5, .lopsidedness = 0.03, .steps = 0.01, .end = 1},
}};

int IndexOf(int side) { return side < 0 ? 0 : 1; }

double LogDistance(const Curve& curve, double value) {
  const double centre = curve.region.centre - curve.origin;
  return std::log((value - curve.origin) / centre) / std::log1p(curve.region.width() / centre);
}

std::array<double, kTerms> OrderedTerms(const Curve& curve, double value) {
  const Region& region = curve.region;
  const double u = LogDistance(curve, value);
  const double z = (value - region.centre) / region.width();
  std::array<double, kTerms> terms = {z, z * z, z * std::abs(z), u, u * u};
  const double distance = std::abs(value - region.centre) / (z < 0 ? region.below : region.above);
  for (int k = 0; k < kSteps && distance > kKnots[k]; ++k) {
    const double t = std::min(1.0, (distance - kKnots[k]) / (kKnots[k + 1] - kKnots[k]));
    terms[kPowers + (z < 0 ? 0 : kSteps) + k] = t * t * (3 - 2 * t);
  }
  for (const int side : {0, 1}) {
    terms[kBrinkTerms + side] = curve.brinks[side].Past(value);
    const double from_end = (value - curve.ends[side]) / region.width();
    terms[kEndTerms + side] = from_end * from_end;
  }
  return terms;
}

void FillTerms(const Curve& curve, double value, Eigen::VectorXd& terms) {
  if (curve.choices) {
    terms.setZero();
    terms[std::lround(value)] = 1;
  } else {
    std::ranges::copy(OrderedTerms(curve, value), terms.data());
  }
}

// Independent normal priors for the coefficients.
struct Prior {
  Eigen::VectorXd mean;
  Eigen::VectorXd deviation;
};

Prior OrderedPrior(const Axis& axis, const Curve& curve, const Shape& shape, double depth,
                   double reach) {
  const Region& region = curve.region;
  Prior prior = {Eigen::VectorXd::Zero(kTerms), Eigen::VectorXd(kTerms)};
  const double start = (axis.start - region.centre) / region.width();
  const double spread = 2 * reach * std::hypot(axis.FirstWidth() / region.width(), start, 0.5);
  const int first = shape.logarithmic ? 3 : 0;
  prior.deviation.setConstant(depth * 1e-4);
  if (shape.end == 0) {
    prior.mean[first] = shape.logarithmic ? 0 : 2 * shape.bend * depth * start;
    prior.deviation[first] = depth * shape.slope * spread;
  } else {
    prior.mean[first] = shape.end * depth * shape.slope;
    prior.deviation[first] = 0.6 * depth * shape.slope;
  }
  const int square = shape.end == 0 ? first + 1 : kEndTerms + IndexOf(shape.end);
  prior.mean[square] = -shape.bend * depth;
  prior.deviation[square] = depth * shape.curvature;
  if (shape.brink != 0) {
    prior.mean[kBrinkTerms + IndexOf(shape.brink)] = -kBrinkFall;
    prior.deviation[kBrinkTerms + IndexOf(shape.brink)] = kBrinkDeviation;
  }
  prior.deviation[2] = depth * shape.lopsidedness;
  for (const int side : {-1, 1}) {
    const double scale = (side < 0 ? region.below : region.above) / region.width();
    for (int k = 0; k < kSteps; ++k) {
      // A parabola is trusted less, the further it has fallen.
      const double fall = scale * scale * (kKnots[k + 1] * kKnots[k + 1] - kKnots[k] * kKnots[k]);
      const double cliff = side == shape.cliff ? kCliffElo * (k == 0 ? 0.3 : 1) : 0;
      const double peak = shape.peak ? depth * (k == 0 ? 0.6 : 0.3) : 0;
      const int term = kPowers + (side < 0 ? 0 : kSteps) + k;
      prior.mean[term] = -peak;
      prior.deviation[term] = depth * shape.steps * fall * kKnots[k + 1] + cliff + peak / 2;
    }
  }
  return prior;
}

// The log of the prior weight of a depth: a Student's t on its logarithm.
double DepthWeight(const Axis& axis, const Region& region, double depth) {
  const double widths = axis.kind == Axis::Kind::kChoice ? 1 : region.width() / axis.FirstWidth();
  const double distance = std::log(depth / (kUsualDepth * widths * widths)) / 1.5;
  return -2 * std::log1p(distance * distance / 3);
}

// The log of a factor in a shape's prior weight: a Student's t on the way from the start to its
// end.
double EndWeight(const Axis& axis, const Shape& shape) {
  if (shape.end == 0) return 0;
  const double way = (shape.end < 0 ? axis.low : axis.high) - axis.start;
  const double distance = way / (0.4 * axis.FirstWidth());
  return std::log(kNearEndOdds) - 2 * std::log1p(distance * distance / 3);
}

}  // namespace

void CurvePosterior::LearnShapes(ShapeShares& prior, const ShapeShares& other) {
  for (int shape = 0; shape < kShapes; ++shape)
    prior[shape] += other[shape] * (kShapeTable[shape].brink == 0 ? 1 : kSharedBrink);
}

double DrawNormal(Random& random) {
  const double radius = std::sqrt(-2 * std::log1p(-random.Uniform()));
  return radius * std::cos(2 * std::numbers::pi * random.Uniform());
}

double Curve::At(double value) const {
  if (coefficients.empty()) return 0;
  if (choices) return coefficients[std::lround(value)];
  const std::array<double, kTerms> terms = OrderedTerms(*this, value);
  return std::inner_product(terms.begin(), terms.end(), coefficients.begin(), 0.0);
}

CurvePosterior::CurvePosterior(const Axis& axis, const Region& region,
                               std::span<const Contrast> contrasts, double depth, double reach,
                               const ShapeShares& shapes)
    : mean_{region,
            axis.low - std::max(axis.Grain(), (axis.high - axis.low) / 500),
            axis.kind == Axis::Kind::kChoice,
            {axis.low, axis.high}} {
  if (!mean_.choices) {
    mean_.brinks = {FindBrink(region, contrasts, depth, -1),
                    FindBrink(region, contrasts, depth, 1)};
  }
  const Eigen::Index size = mean_.choices ? std::lround(axis.high) + 1 : kTerms;
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(size, size);
  Eigen::VectorXd moment = Eigen::VectorXd::Zero(size);
  Eigen::VectorXd row(size);
  Eigen::VectorXd other(size);
  for (const Contrast& contrast : contrasts) {
    FillTerms(mean_, contrast.first, row);
    FillTerms(mean_, contrast.second, other);
    row -= other;
    for (Eigen::Index k = 0; k < size; ++k) {
      if (row[k] != 0) gram.col(k) += contrast.precision * row[k] * row;
    }
    moment += contrast.precision * contrast.elo * row;
  }

  double prior_total = 0;
  Eigen::LLT<Eigen::MatrixXd> cholesky(size);
  Eigen::MatrixXd precision(size, size);
  for (int shape = 0; shape < (mean_.choices ? 1 : kShapes); ++shape) {
    const int brink = kShapeTable[shape].brink;
    const double discount = brink == 0 ? 0 : mean_.brinks[IndexOf(brink)].log_discount;
    const double log_share = std::log(shapes[shape]) + EndWeight(axis, kShapeTable[shape]);
    for (int level = -kDepths / 2; level <= kDepths / 2; ++level) {
      const double deep = depth * std::pow(kDepthRatio, level);
      const Prior prior =
          mean_.choices ? Prior{Eigen::VectorXd::Zero(size), Eigen::VectorXd::Constant(size, deep)}
                        : OrderedPrior(axis, mean_, kShapeTable[shape], deep, reach);
      const auto tightness = prior.deviation.array().square().inverse();
      precision = gram;
      precision.diagonal().array() += tightness;
      cholesky.compute(precision);
      row = moment.array() + tightness * prior.mean.array();
      other = cholesky.solve(row);
      const double log_likelihood =
          (row.dot(other) - (tightness * prior.mean.array().square()).sum()) / 2 -
          std::log((cholesky.matrixLLT().diagonal().array() * prior.deviation.array()).prod());
      const double log_prior = log_share + DepthWeight(axis, region, deep);
      prior_total += std::exp(log_prior);
      if (cholesky.info() != Eigen::Success || !std::isfinite(log_likelihood)) continue;
      const double* factor = cholesky.matrixLLT().data();
      regressions_.push_back({shape,
                              log_prior + log_likelihood + discount,
                              {other.begin(), other.end()},
                              {factor, factor + size * size}});
    }
  }

  const double most = std::ranges::max_element(regressions_, {}, &Regression::weight)->weight;
  double total = 0;
  for (Regression& each : regressions_) total += each.weight = std::exp(each.weight - most);
  log_evidence_ = most + std::log(total / prior_total);
  mean_.coefficients.resize(size);
  for (Regression& each : regressions_) {
    each.weight /= total;
    shapes_[each.shape] += each.weight;
    for (Eigen::Index k = 0; k < size; ++k) mean_.coefficients[k] += each.weight * each.mean[k];
  }
}

std::vector<std::vector<double>> CurvePosterior::Draw(std::span<const double> values, int count,
                                                      Random& random) const {
  const auto size = std::ssize(mean_.coefficients);
  Eigen::MatrixXd terms(values.size(), size);
  Eigen::VectorXd drawn(size);
  for (Eigen::Index v = 0; v < terms.rows(); ++v) {
    FillTerms(mean_, values[v], drawn);
    terms.row(v) = drawn;
  }
  std::vector<std::vector<double>> curves(count, std::vector<double>(values.size()));
  auto from = regressions_.begin();
  double passed = 0;
  for (int i = 0; i < count; ++i) {
    while (from + 1 != regressions_.end() && passed + from->weight < (i + 0.5) / count)
      passed += from++->weight;
    for (double& deviate : drawn) deviate = DrawNormal(random);
    const Eigen::Map<const Eigen::MatrixXd> factor(from->factor.data(), size, size);
    drawn = factor.triangularView<Eigen::Lower>().transpose().solve(drawn);
    drawn += Eigen::VectorXd::Map(from->mean.data(), size);
    Eigen::VectorXd::Map(curves[i].data(), terms.rows()).noalias() = terms * drawn;
  }
  return curves;
}

}  // namespace sumito
