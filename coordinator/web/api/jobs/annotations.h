// The games that go into an `annotate` job, and those that come out.
#pragma once

#include <cstdint>
#include <string>

#include "coordinator/web/api/jobs/form_parts.h"

namespace sumito {

// `games` is the id of a job, or PGN.
absl::Status AddAnnotatedGames(ControlPlane& control, const Parameters& form, FormJob& job);

// What `annotate --out` writes.
absl::StatusOr<std::string> ShowAnnotatedGames(ControlPlane& control, uint64_t job);

}  // namespace sumito
