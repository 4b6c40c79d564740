// Games sorted into pools that can be rated together.
#pragma once

#include <map>
#include <string>

#include "coordinator/stats/report.h"

namespace sumito {

// By a description of the rules and the limit.
using Pools = std::map<std::string, ResultTable>;

// Rates each pool, the largest first. An anchor must be in at least one.
absl::StatusOr<Json> RatePools(const Pools& pools, const RatingOptions& options);

}  // namespace sumito
