// Which of a line of versions lost strength, by Bayesian bisection.
#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

namespace sumito {

// Each step from one version to the next is a small gain, of a size that the games reveal, except
// perhaps one, which loses at least `elo`. Any two versions' games measure the steps between them.
class CulpritSearch {
 public:
  struct Comparison {
    double pairs = 0;
    double sum = 0;  // Of the later version's scores, each from 0 to 1.
    double squares = 0;

    void Transfer(auto& archive) { archive(pairs, sum, squares); }
  };
  using Versions = std::pair<int, int>;  // Earlier, later.

  CulpritSearch(int versions, double elo);

  void Add(Versions versions, double score);
  // Brings chances() and next() up to date. A comparison's worth is multiplied by the `appeal` of
  // each of its versions, if that is given.
  void Update(std::span<const double> appeal = {});

  // The chance that each version is the culprit. Entry 0 is the chance that none is.
  std::span<const double> chances() const { return chances_; }
  // The comparison that would best tell the remaining explanations apart.
  Versions next() const { return next_; }
  const std::map<Versions, Comparison>& comparisons() const { return comparisons_; }

  void Transfer(auto& archive) { archive(comparisons_, chances_, next_); }

 private:
  double PairVariance() const;

  double elo_;
  std::map<Versions, Comparison> comparisons_;
  std::vector<double> chances_;
  Versions next_;
};

}  // namespace sumito
