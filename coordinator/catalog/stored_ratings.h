// Ratings over every stored game.
#pragma once

#include "coordinator/stats/report.h"
#include "coordinator/store/database.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// Players are identities, whatever they were called in each job. Left out are self-play, SPSA, the
// gates of `train`, suspect jobs, and any pair that deterministic engines had played before.
absl::StatusOr<Json> RateStoredGames(Database& database, const v1::RatingsRequest& request);

}  // namespace sumito
