// The two models that are a sum of named terms: `features`, whose terms the game gives, and
// `linear`, whose terms come in tables.
#pragma once

#include <cstdint>

#include "eval/fit/fit_input.h"

namespace sumito {

absl::StatusOr<Fitted> FitGameTerms(FitInput& input);
absl::StatusOr<Fitted> FitTermTables(FitInput& input);

uint64_t GameTermsFitMemory(const Rules& rules, const v1::FitSettings& settings,
                            const FitSize& size);
uint64_t TermTablesFitMemory(const Rules& rules, const v1::FitSettings& settings,
                             const FitSize& size);

}  // namespace sumito
