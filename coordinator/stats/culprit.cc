#include "coordinator/stats/culprit.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <array>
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
constexpr std::array<Drift, 4> kDrifts = {{{0.01, 0.5}, {4, 0.25}, {12, 0.15}, {36, 0.1}}};
constexpr std::array<double, 4> kLossMultiples = {1, 1.5, 2.5, 4.5};

// The steps' posterior under one drift. Everything is Gaussian, so it has a closed form.
struct Explanation {
  Eigen::MatrixXd covariance;
  // Column k: how the posterior mean moves for each Elo by which step k's prior mean does.
  Eigen::MatrixXd response;
  // By culprit, with 0 for none, and by size of loss.
  Eigen::ArrayXXd log_chances;
};

// The games say that `precision` times the steps is about `evidence`.
Explanation Explain(const Eigen::MatrixXd& precision, const Eigen::VectorXd& evidence,
                    const Drift& drift, double elo) {
  const Eigen::Index steps = evidence.size();
  const double variance = drift.spread * drift.spread;
  const Eigen::LLT<Eigen::MatrixXd> factors(Eigen::MatrixXd::Identity(steps, steps) +
                                            variance * precision);
  Explanation result;
  result.response = factors.solve(Eigen::MatrixXd::Identity(steps, steps));
  result.covariance = variance * result.response;
  const Eigen::VectorXd usual = Eigen::VectorXd::Constant(steps, 1.5 * drift.spread);
  const Eigen::VectorXd left = evidence - precision * usual;
  const double base = std::log(drift.prior) + usual.dot(evidence + left) / 2 +
                      left.dot(result.covariance * left) / 2 -
                      factors.matrixLLT().diagonal().array().log().sum();
  const Eigen::ArrayXd slope = result.response * left;
  const Eigen::ArrayXd curve = result.response.cwiseProduct(precision).rowwise().sum();
  result.log_chances.setConstant(steps + 1, kLossMultiples.size(), base);
  for (Eigen::Index size = 0; size < result.log_chances.cols(); ++size) {
    const double drop = elo * kLossMultiples[size] + 1.5 * drift.spread;
    result.log_chances.col(size).tail(steps) +=
        -drop * slope - drop * drop * curve / 2 - std::log(steps);
  }
  return result;
}

// The comparison whose predicted result varies most among the culprits, for its noise.
CulpritSearch::Versions ChooseComparison(const Explanation& explanation,
                                         const Eigen::ArrayXd& chances, double noise) {
  const Eigen::Index steps = chances.size();
  CulpritSearch::Versions best = {0, 1};
  double most = -1;
  for (int earlier = 0; earlier < steps; ++earlier) {
    Eigen::ArrayXd effect = Eigen::ArrayXd::Zero(steps);
    for (int later = earlier + 1; later <= steps; ++later) {
      effect += explanation.response.col(later - 1).array();
      const double mean = (chances * effect).sum();
      const double spread = (chances * effect.square()).sum() - mean * mean;
      const double unknown = explanation.covariance(0, 0) / explanation.response(0, 0) *
                             effect.segment(earlier, later - earlier).sum();
      if (const double worth = spread / (noise + unknown); worth > most) {
        most = worth;
        best = {earlier, later};
      }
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

void CulpritSearch::Update() {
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
  std::array<Explanation, kDrifts.size()> explanations;
  size_t likeliest = 0;
  for (size_t i = 0; i < kDrifts.size(); ++i) {
    explanations[i] = Explain(precision, evidence, kDrifts[i], elo_);
    if (explanations[i].log_chances.maxCoeff() > explanations[likeliest].log_chances.maxCoeff())
      likeliest = i;
  }
  const double top = explanations[likeliest].log_chances.maxCoeff();
  Eigen::Map<Eigen::ArrayXd> chances(chances_.data(), steps + 1);
  chances.setZero();
  for (const Explanation& explanation : explanations)
    chances += (explanation.log_chances - top).exp().rowwise().sum();
  chances /= chances.sum();
  next_ = ChooseComparison(explanations[likeliest], chances.tail(steps), variance / 200);
}

}  // namespace sumito
