// A job's stored games as PGN.
#pragma once

#include <string>

#include "core/records/pgn_writer.h"
#include "eval/records/records.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

// `index` counts the job's games from 0.
absl::StatusOr<std::string> StoredGameAsPgn(const v1::JobStatus& job, uint64_t index,
                                            const v1::GameRecord& game, const PgnStyle& style);

}  // namespace sumito
