// The generalized sequential probability ratio test, after Michel Van den Bergh's notes on the
// generalized SPRT and on normalized Elo.
#pragma once

#include <cstdint>
#include <string_view>

#include "coordinator/stats/elo.h"
#include "core/status/status.h"

namespace sumito {

struct Sprt {
  enum class Verdict : uint8_t { kUndecided, kH0, kH1 };

  double elo0 = 0;
  double elo1 = 5;
  bool logistic = false;
  double alpha = 0.05;
  double beta = 0.05;

  // Refuses bounds so extreme that the most likely distribution is not well defined.
  absl::Status Check() const;

  double LowerBound() const;
  double UpperBound() const;

  // The exact log-likelihood ratio of the most likely distributions under each hypothesis.
  double Llr(const UnitScores& scores) const;
  Verdict Judge(double llr) const;
};

// The log-likelihood of the most likely distribution with this mean, less that of the observed one.
double LikelihoodOfMean(std::vector<ScoreCell> cells, double mean);

// "H0", "H1" or "inconclusive".
std::string_view VerdictName(Sprt::Verdict verdict);

}  // namespace sumito
