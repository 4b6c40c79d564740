// A job's stored games as PGN.
#pragma once

#include <string>

#include "core/records/pgn_writer.h"
#include "eval/records/records.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

// As cutechess writes a score: "+0.35" for 35, and "-M4" for a loss in four plies.
std::string FormatPgnScore(int score);

// `index` counts the job's games from 0.
absl::StatusOr<std::string> StoredGameAsPgn(const v1::JobStatus& job, uint64_t index,
                                            const v1::GameRecord& game, const PgnStyle& style);

}  // namespace sumito
