// How much self-play the next generation of `train` gets, and at what depth.
#pragma once

#include <cstdint>
#include <optional>

#include "eval/models/model_table.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

// What the choice depends on. Without a budget the times and threads are not read, so that the run
// is the same on any cluster.
struct TrainingHistory {
  struct Generation {
    uint64_t games = 0;  // In its own self-play step.
    uint64_t nodes = 0;
    uint64_t extra_games = 0;
    v1::Model model = v1::PATTERNS;
    double gate_elo = 0;
    // How long it took in all, and in each step.
    double seconds = 0;
    double selfplay_seconds = 0;
    double fit_seconds = 0;
    double gate_seconds = 0;
    uint64_t gate_games = 0;
  };

  uint32_t next = 1;
  std::optional<Generation> last;
  uint64_t games = 0;  // Of all the self-play so far.
  uint32_t rejected_in_a_row = 0;
  // Patterns are being fitted, and a network would follow if there were the games for one.
  bool network_may_follow = false;
  double seconds = 0;
  uint64_t threads = 0;
};

struct GenerationSize {
  uint64_t games = 0;
  uint64_t nodes = 0;  // 0 where the limit is not one of nodes.
  // To be played while this generation is fitted and gated, for the next to learn from.
  uint64_t extra_games = 0;
};

// Nothing once the run should end.
std::optional<GenerationSize> SizeGeneration(const v1::JobSpec& spec,
                                             const TrainingHistory& history);

}  // namespace sumito
