// Finding and counting stored games. Each call is inside one read. One that takes too long ends
// early, with a cursor to go on from.
#pragma once

#include "coordinator/report/json_text.h"
#include "coordinator/web/api/jobs/job_index.h"
#include "coordinator/web/api/parameters.h"

namespace sumito {

// Newest job first, from `cursor` on or, going backwards, from just `before` a cursor.
absl::StatusOr<Json> FindGames(Database& database, JobIndex& index, const Parameters& parameters);
absl::StatusOr<Json> CountGames(Database& database, JobIndex& index, const Parameters& parameters);

}  // namespace sumito
