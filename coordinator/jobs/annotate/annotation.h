// How good a move was, and saying so in its game's record.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "coordinator/jobs/trees/trees.pb.h"
#include "core/rules/game_state.h"
#include "sumito/v1/job.pb.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

// By the share of a game that the move gave away: 5%, 10% and 20% or more.
enum class Mark : uint8_t { kNone, kInaccuracy, kMistake, kBlunder };

struct MoveJudgement {
  int score = 0;  // For the mover.
  int loss = 0;   // Against the best move, with scores cut off at ±1,000.
  bool is_best = false;
  Mark mark = Mark::kNone;
};

// `analysis` has a line for the best move, and one for the move that was played.
MoveJudgement JudgeMove(const v1::Analysis& analysis, Move played);

// The game's own text, with a score after each move. A marked move also gets its mark, and the best
// line as a variation. There is an analysis for each move.
absl::StatusOr<std::string> AnnotateRecord(const v1::ImportedGames::Game& record,
                                           const GameState& game,
                                           std::span<const v1::Analysis> analyses);

// Every record of a finished `annotate` job, in order. `read_analyses` gives all of the job's.
absl::Status WriteAnnotatedGames(
    const v1::JobStatus& job,
    absl::FunctionRef<absl::Status(std::vector<v1::Analysis>&)> read_analyses,
    absl::FunctionRef<absl::StatusOr<std::string>(const std::string& sha256)> read_file,
    absl::FunctionRef<void(std::string_view)> write);

}  // namespace sumito
