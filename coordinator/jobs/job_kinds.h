// The kinds of job: what makes a spec valid, and which logic runs it.
#pragma once

#include <memory>
#include <string_view>

#include "coordinator/jobs/playing/game_job.h"

namespace sumito {

inline constexpr uint64_t kMaxJobGames = 1'000'000'000'000;
inline constexpr uint64_t kMaxTreePositions = 50'000'000;
inline constexpr int kMaxJobEngines = 256;
inline constexpr uint32_t kMaxBatchUnits = 1024;

// Checks a spec whose engines are resolved, and fills in its default limit.
absl::Status CompleteSpec(v1::JobSpec& spec);

// Null for `fit` and `train`, which have no units. `book` is the file that the spec names, if any.
absl::StatusOr<std::unique_ptr<UnitJob>> MakeUnitJob(const v1::JobSpec& spec,
                                                     std::string_view book);

}  // namespace sumito
