// Ratings over every stored game.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "coordinator/jobs/results/results.pb.h"
#include "coordinator/stats/ratings.h"
#include "coordinator/store/database.h"
#include "eval/records/records.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// Players are identities, whatever they were called in each job. Left out are self-play, SPSA, the
// gates of `train`, suspect or damaged jobs, and any pair that deterministic engines had played
// before.
absl::StatusOr<v1::RatingList> RateStoredGames(Database& database,
                                               const v1::RatingsRequest& request);

// The same, with what it takes to compare any two players.
struct StoredRatings {
  struct Pool {
    ResultTable results;
    Ratings ratings;                      // With their covariance.
    std::vector<std::string> identities;  // In the order of `ratings`.
  };

  v1::RatingList list;
  std::map<std::string, Pool> pools;
  // By identity, each as one of its jobs had it: one that knew its parent, if any did.
  std::map<std::string, v1::Engine> engines;
};

absl::StatusOr<StoredRatings> RateStoredPools(Database& database,
                                              const v1::RatingsRequest& request);

// The name of the pool that a job's games go into, unless all of its game's are joined.
std::string PoolOf(const v1::JobSpec& spec, const Variant& variant);

}  // namespace sumito
