// The store's ratings, with each version compared with the one that it came from.
#pragma once

#include <optional>
#include <string>

#include "coordinator/catalog/stored_ratings.h"
#include "coordinator/control/control_plane.h"
#include "coordinator/report/json.h"

namespace sumito {

struct RatedVersions {
  StoredRatings stored;
  // As `sumito ratings --json`, with the comparisons.
  std::string json;
};

// It reads the outcome of every rated game. With `pool`, all limits of a game are rated together.
absl::StatusOr<RatedVersions> RateVersions(ControlPlane& control, bool pool);

}  // namespace sumito
