// The cross terms of a model of strength: how one option's slope changes with another's value.
#pragma once

#include <span>
#include <vector>

namespace sumito {

// Options are varied independently, so each term is estimated on its own. All are shrunk toward
// zero, by as much as their spread as a whole suggests.
class Interactions {
 public:
  struct Term {
    double mean = 0;  // Elo for each unit of the product of the two values.
    double variance = 0;
    double information = 0;
    double moment = 0;

    void Transfer(auto& archive) { archive(mean, variance, information, moment); }
  };

  explicit Interactions(size_t options) : terms_(options * (options - 1) / 2) {}

  // For two different options.
  const Term& Between(size_t a, size_t b) const {
    return a > b ? terms_[a * (a - 1) / 2 + b] : Between(b, a);
  }

  // For each option, `gaps` has the first player's value less the second's, and `shifts` how far
  // their midpoint is from its average.
  double Predict(std::span<const double> gaps, std::span<const double> shifts) const;
  // `residual` is the Elo that the whole model missed, times `weight`.
  void Add(std::span<const double> gaps, std::span<const double> shifts, double weight,
           double residual);

  // `steepness` is the root of each option's own curvature, which bounds its cross terms. Weights
  // are precisions once they are divided by `dispersion`.
  void Refit(std::span<const double> steepness, double dispersion);

  void Transfer(auto& archive) { archive(terms_); }

 private:
  std::vector<Term> terms_;
};

}  // namespace sumito
