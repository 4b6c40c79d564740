// Two engines side by side.
#pragma once

#include "coordinator/catalog/stored_ratings.h"
#include "coordinator/report/json.h"
#include "coordinator/web/api/parameters.h"

namespace sumito {

// `a` and `b` are registered names, or those that the ratings give; or they are the two
// engines of `job`. For each pool that has both: the difference with its margin, and their games
// against each other.
absl::StatusOr<Json> CompareEngines(Database& database, const StoredRatings& stored,
                                    const Parameters& parameters);

}  // namespace sumito
