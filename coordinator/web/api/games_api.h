// Finding and replaying stored games, and walking opening trees. Each call is inside one read.
#pragma once

#include "coordinator/report/json.h"
#include "coordinator/store/database.h"
#include "coordinator/web/api/parameters.h"

namespace sumito {

// Newest job first. A search that takes too long ends early, with a cursor to go on from.
absl::StatusOr<Json> FindGames(Database& database, const Parameters& parameters);
// `number` counts the job's games from 1.
absl::StatusOr<Json> ShowGame(Database& database, uint64_t job, uint64_t number);
absl::StatusOr<std::string> ShowGameAsPgn(Database& database, uint64_t job, uint64_t number);

absl::StatusOr<Json> ListTrees(Database& database, const Parameters& parameters);
absl::StatusOr<Json> ShowTreePosition(Database& database, const Parameters& parameters);

}  // namespace sumito
