#include "coordinator/stats/culprit.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <array>
#include <limits>
#include <numbers>

namespace sumito {
namespace {

// Near equality, Elo is this times the score's distance from a half.
constexpr double kEloPerScore = 1600 / std::numbers::ln10;

// An ordinary step gains 1.5 times `spread` on average, with that standard deviation.
struct Drift {
  double spread;
  double prior;
};
constexpr std::array<Drift, 8> kDrifts = {
    {{0.01, 0.3}, {1.5, 0.12}, {3, 0.12}, {5, 0.12}, {8, 0.12}, {13, 0.1}, {21, 0.07}, {36, 0.05}}};
constexpr std::array<double, 4> kLossMultiples = {1, 1.5, 2.5, 4.5};

// The steps' posterior under one drift. Everything is Gaussian, so it has a closed form.
struct Explanation {
  Eigen::MatrixXd covariance;
  // For each culprit, with 0 for none: the log of its chance, and a column of the steps' means.
  Eigen::ArrayXd log_chances;
  Eigen::MatrixXd means;
};

// The games say that `precision` times the steps is about `evidence`.
Explanation Explain(const Eigen::MatrixXd& precision, const Eigen::VectorXd& evidence,
                    const Drift& drift, double elo) {
  const Eigen::Index steps = evidence.size();
  const double variance = drift.spread * drift.spread;
  const Eigen::LLT<Eigen::MatrixXd> factors(Eigen::MatrixXd::Identity(steps, steps) +
                                            variance * precision);
  // Column k: how the posterior mean moves for each Elo by which step k's prior mean does.
  const Eigen::MatrixXd response = factors.solve(Eigen::MatrixXd::Identity(steps, steps));
  const Eigen::VectorXd usual = Eigen::VectorXd::Constant(steps, 1.5 * drift.spread);
  const Eigen::VectorXd left = evidence - precision * usual;
  const Eigen::VectorXd slope = response * left;
  const double base = std::log(drift.prior) + usual.dot(evidence + left) / 2 +
                      variance * left.dot(slope) / 2 -
                      factors.matrixLLT().diagonal().array().log().sum();
  Explanation result = {variance * response, Eigen::ArrayXd::Constant(steps + 1, base),
                        (usual + variance * slope).replicate(1, steps + 1)};
  const Eigen::Array4d drops = elo * Eigen::Array4d(kLossMultiples.data()) + 1.5 * drift.spread;
  for (Eigen::Index k = 0; k < steps; ++k) {
    const Eigen::Array4d fits =
        -drops * slope[k] - drops.square() * response.col(k).dot(precision.col(k)) / 2;
    const Eigen::Array4d weights = (fits - fits.maxCoeff()).exp();
    result.log_chances[k + 1] +=
        fits.maxCoeff() + std::log(weights.mean() / static_cast<double>(steps));
    result.means.col(k + 1) -= (weights * drops).sum() / weights.sum() * response.col(k);
  }
  return result;
}

// `between` is the covariance of the steps' means over the explanations, and `within` what each
// leaves unknown. Gives the two versions whose difference varies most between them, for its noise.
CulpritSearch::Versions ChooseComparison(const Eigen::MatrixXd& between,
                                         const Eigen::MatrixXd& within, double noise,
                                         std::span<const double> appeal) {
  CulpritSearch::Versions best = {0, 1};
  double most = -1;
  for (int first = 0; first < between.rows(); ++first) {
    double spread = 0;
    double unknown = noise;
    for (int last = first; last < between.rows(); ++last) {
      spread += 2 * between.col(last).segment(first, last - first).sum() + between(last, last);
      unknown += 2 * within.col(last).segment(first, last - first).sum() + within(last, last);
      const double weight = appeal.empty() ? 1 : appeal[first] * appeal[last + 1];
      if (weight == 0 || weight * spread / unknown <= most) continue;
      most = weight * spread / unknown;
      best = {first, last + 1};
    }
  }
  return best;
}

}  // namespace

CulpritSearch::CulpritSearch(int versions, double elo) : elo_(elo), chances_(versions) { Update(); }

void CulpritSearch::Add(Versions versions, double score) {
  Comparison& comparison = comparisons_[versions];
  comparison.pairs += 1;
  comparison.sum += score;
  comparison.squares += score * score;
}

// Pooled over all comparisons, starting from that of two independent games. The floor keeps
// identical versions, whose pairs always split, from making the others' games look exact.
double CulpritSearch::PairVariance() const {
  double squares = 20 * 0.125;
  double count = 20;
  for (const auto& [versions, c] : comparisons_) {
    squares += c.squares - c.sum * c.sum / c.pairs;
    count += c.pairs - 1;
  }
  return std::max(0.08, squares / count);
}

void CulpritSearch::Update(std::span<const double> appeal) {
  const Eigen::Index steps = std::ssize(chances_) - 1;
  const double variance = PairVariance() * kEloPerScore * kEloPerScore;
  Eigen::MatrixXd precision = Eigen::MatrixXd::Zero(steps, steps);
  Eigen::VectorXd evidence = Eigen::VectorXd::Zero(steps);
  for (const auto& [versions, c] : comparisons_) {
    const auto [first, last] = versions;
    precision.block(first, first, last - first, last - first).array() += c.pairs / variance;
    evidence.segment(first, last - first).array() +=
        (c.sum - c.pairs / 2) * kEloPerScore / variance;
  }
  std::vector<Explanation> explanations;
  double top = -std::numeric_limits<double>::infinity();
  for (const Drift& drift : kDrifts) {
    top = std::max(top, explanations.emplace_back(Explain(precision, evidence, drift, elo_))
                            .log_chances.maxCoeff());
  }
  double total = 0;
  for (const Explanation& explanation : explanations)
    total += (explanation.log_chances - top).exp().sum();
  Eigen::Map<Eigen::VectorXd> chances(chances_.data(), steps + 1);
  chances.setZero();
  Eigen::VectorXd mean = Eigen::VectorXd::Zero(steps);
  Eigen::MatrixXd squares = Eigen::MatrixXd::Zero(steps, steps);
  Eigen::MatrixXd within = squares;
  for (const Explanation& explanation : explanations) {
    const Eigen::VectorXd weights = (explanation.log_chances - top).exp() / total;
    chances += weights;
    mean += explanation.means * weights;
    squares += explanation.means * weights.asDiagonal() * explanation.means.transpose();
    within += weights.sum() * explanation.covariance;
  }
  next_ = ChooseComparison(squares - mean * mean.transpose(), within, variance / 200, appeal);
}

}  // namespace sumito
