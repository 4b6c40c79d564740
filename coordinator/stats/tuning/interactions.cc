#include "coordinator/stats/tuning/interactions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace sumito {
namespace {

// A term is a correlation between two options, drawn from normals of these deviations.
constexpr std::array<double, 3> kCorrelations = {0.01, 0.15, 0.6};
using Mixture = std::array<double, kCorrelations.size()>;
// The prior on the normals' shares, as a count of terms.
constexpr Mixture kUsualMixture = {3, 0.7, 0.3};

// Calls visit(index of a term, its regressor).
void ForEachProduct(std::span<const double> gaps, std::span<const double> shifts, auto visit) {
  size_t index = 0;
  for (size_t a = 1; a < gaps.size(); ++a) {
    for (size_t b = 0; b < a; ++b) visit(index++, gaps[a] * shifts[b] + gaps[b] * shifts[a]);
  }
}

Mixture Normalized(Mixture shares) {
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share /= total;
  return shares;
}

Mixture Responsibilities(Mixture likelihoods, const Mixture& shares) {
  for (size_t k = 0; k < shares.size(); ++k) likelihoods[k] *= shares[k];
  return Normalized(likelihoods);
}

}  // namespace

double Interactions::Predict(std::span<const double> gaps, std::span<const double> shifts) const {
  double elo = 0;
  ForEachProduct(gaps, shifts, [&](size_t i, double product) { elo += terms_[i].mean * product; });
  return elo;
}

void Interactions::Add(std::span<const double> gaps, std::span<const double> shifts, double weight,
                       double residual) {
  ForEachProduct(gaps, shifts, [&](size_t i, double product) {
    Term& term = terms_[i];
    term.information += weight * product * product;
    term.moment += product * (weight * term.mean * product + residual);
  });
}

void Interactions::Refit(std::span<const double> steepness, double dispersion) {
  std::vector<Mixture> variances(terms_.size());
  std::vector<Mixture> likelihoods(terms_.size());
  for (size_t a = 1, i = 0; a < steepness.size(); ++a) {
    for (size_t b = 0; b < a; ++b, ++i) {
      const double moment = terms_[i].moment / dispersion;
      // The widest normal comes first, since its exponent is the largest.
      for (size_t k = kCorrelations.size(); k-- > 0;) {
        const double prior = 2 * kCorrelations[k] * steepness[a] * steepness[b];
        variances[i][k] = 1 / (1 / (prior * prior) + terms_[i].information / dispersion);
        likelihoods[i][k] = std::sqrt(variances[i][k]) / prior *
                            std::exp(moment * moment * (variances[i][k] - variances[i].back()) / 2);
      }
    }
  }
  // Expectation-maximization for the shares.
  Mixture shares = Normalized(kUsualMixture);
  for (int round = 0; round < 16; ++round) {
    Mixture counts = kUsualMixture;
    for (const Mixture& likelihood : likelihoods) {
      std::ranges::transform(counts, Responsibilities(likelihood, shares), counts.begin(),
                             std::plus<>());
    }
    shares = Normalized(counts);
  }
  for (size_t i = 0; i < terms_.size(); ++i) {
    const Mixture chances = Responsibilities(likelihoods[i], shares);
    double mean = 0;
    double square = 0;
    for (size_t k = 0; k < chances.size(); ++k) {
      const double estimate = variances[i][k] * terms_[i].moment / dispersion;
      mean += chances[k] * estimate;
      square += chances[k] * (variances[i][k] + estimate * estimate);
    }
    terms_[i].mean = mean;
    terms_[i].variance = std::max(0.0, square - mean * mean);
  }
}

}  // namespace sumito
