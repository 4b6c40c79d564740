// Any position, for the analysis board. The rules stay on the server.
#pragma once

#include "coordinator/report/json_text.h"
#include "coordinator/web/api/parameters.h"

namespace sumito {

// From `fen` or `layout`, with any `cells` and `seat` put in its place, and then after `moves`:
// the position, how it was reached, and its legal moves or its result.
absl::StatusOr<Json> ShowPosition(const Parameters& parameters);

}  // namespace sumito
