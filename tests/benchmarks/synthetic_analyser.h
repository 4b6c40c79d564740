// Growing a tree with no worker and no search.
#pragma once

#include <algorithm>
#include <cstdint>

#include "coordinator/jobs/job.h"
#include "core/random/random.h"
#include "eval/records/records.h"

namespace sumito {

// The material after the greedy move, with noise that depends on the position and the engine.
inline v1::UnitSummary AnalyseSynthetically(const Variant& variant, const v1::Unit& unit) {
  const Rules& rules = *variant.rules;
  Position position = *variant.Parse(unit.start());
  v1::UnitSummary result;
  result.set_fingerprint(Mix(rules.Hash(position), unit.engines(0)));
  if (rules.Judge(position) != 0) return result;
  const int side = position.seat;
  const Move move = rules.GreedyMove(position);
  rules.Play(position, move);
  const int lead = rules.Material(position, side) - rules.Material(position, side ^ 1);
  result.mutable_analysis()->set_move(move);
  result.mutable_analysis()->set_score(30 * lead + static_cast<int>(result.fingerprint() % 101) -
                                       50);
  return result;
}

// Until the job has `units` units, or all that it wants.
inline void GrowSynthetically(Job& job, uint64_t units = UINT64_MAX) {
  const Variant variant = *Variant::Of(job.spec().conditions().rules());
  for (v1::Batch task;; task.mutable_units()->Clear()) {
    while (job.HasSlowWork()) job.RunSlowWork();
    if (job.HasAllUnits() || job.folded() >= units) return;
    job.Plan({job.folded(), job.folded() + 1}, task);
    job.Fold(AnalyseSynthetically(variant, task.units(0)));
  }
}

}  // namespace sumito
