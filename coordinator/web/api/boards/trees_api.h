// Walking opening trees, and deepening them. Each call is inside one read.
#pragma once

#include "coordinator/report/json.h"
#include "coordinator/store/database.h"
#include "coordinator/web/api/parameters.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// Newest first.
absl::StatusOr<Json> ListTrees(Database& database, const Parameters& parameters);
absl::StatusOr<Json> ShowTreePosition(Database& database, const Parameters& parameters);

// A job that spends `positions` under `line` of the tree `name`, with `engine` or the tree's own.
absl::StatusOr<v1::SubmitRequest> ReadDeepening(Database& database, const Parameters& form);

}  // namespace sumito
