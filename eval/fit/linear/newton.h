// The exact fit of a linear model: Newton's method on the regularised cross-entropy.
#pragma once

#include <span>
#include <string>

#include "eval/fit/fitting.h"
#include "eval/fit/linear/row_set.h"

namespace sumito {

// The mean cross-entropy of `rows` under `logits`, a weight for each term. Writes its gradient too,
// unless `gradient` is empty.
double LinearLoss(const FitContext& context, const RowSet& rows, std::span<const double> logits,
                  std::span<double> gradient);

// Weights are reported in units of the settings' scale. The penalty is half the regularisation
// times each weight's square and its term's mean square, so it does not depend on the terms' units.
// Standard errors are the sandwich estimate, clustered by game (Liang and Zeger, 1986).
absl::StatusOr<Fitted> FitLinear(const FitContext& context, std::span<const std::string> names,
                                 const RowSet& training, const RowSet& validation);

// The most bytes that FitLinear() takes.
uint64_t NewtonMemory(uint64_t terms, uint64_t games, uint64_t rows, size_t threads);

}  // namespace sumito
