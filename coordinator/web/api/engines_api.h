// Registered engines and their ratings. Each call is inside one read.
#pragma once

#include "coordinator/report/json.h"
#include "coordinator/store/database.h"
#include "coordinator/web/api/parameters.h"

namespace sumito {

// Newest first.
absl::StatusOr<Json> ListEnginePage(Database& database, const Parameters& parameters);
// With its ancestors, its children and its named weights.
absl::StatusOr<Json> ShowEngine(Database& database, const Parameters& parameters);

// The ratings of `sumito ratings`, with each registered version compared with the one before it.
// It reads the outcome of every rated game.
absl::StatusOr<Json> RateVersions(Database& database, bool pool);

}  // namespace sumito
