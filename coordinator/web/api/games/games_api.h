// Describing and replaying stored games. Each call is inside one read.
#pragma once

#include <span>
#include <string>

#include "coordinator/report/json.h"
#include "coordinator/store/database.h"

namespace sumito {

struct FoundGame {
  uint64_t job = 0;
  uint64_t index = 0;   // From 0.
  std::string outcome;  // Serialized.
};

absl::StatusOr<Json> SummariseGames(Database& database, std::span<const FoundGame> games);

// `number` counts the job's games from 1.
absl::StatusOr<Json> ShowGame(Database& database, uint64_t job, uint64_t number);
absl::StatusOr<std::string> ShowGameAsPgn(Database& database, uint64_t job, uint64_t number);

}  // namespace sumito
