// In which part of its games an engine gains and loses ground.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "coordinator/report/explain/seen_game.h"

namespace sumito {

class Phases {
 public:
  // `ends` are the plies at which each phase but the last ends, in rising order.
  Phases(const Rules& rules, std::vector<uint32_t> ends)
      : rules_(&rules), ends_(std::move(ends)), phases_(ends_.size() + 1) {}

  void AddUnit(std::span<const SeenGame> games);
  void Report(v1::Explanation& out, std::vector<Suspicion>& suspicions) const;

 private:
  struct Phase {
    RunningMean change;
    v1::Explanation::Phase row;
  };

  // From 0 to 1: the engine's share of the lead after `ply` moves, or of the result if that came
  // first.
  double Standing(const SeenGame& game, size_t ply) const;

  const Rules* rules_;
  std::vector<uint32_t> ends_;
  std::vector<Phase> phases_;
};

}  // namespace sumito
