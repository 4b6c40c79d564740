// Ratings over every stored game.
#pragma once

#include "coordinator/jobs/results/results.pb.h"
#include "coordinator/store/database.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// Players are identities, whatever they were called in each job. Left out are self-play, SPSA, the
// gates of `train`, suspect or damaged jobs, and any pair that deterministic engines had played
// before.
absl::StatusOr<v1::RatingList> RateStoredGames(Database& database,
                                               const v1::RatingsRequest& request);

}  // namespace sumito
