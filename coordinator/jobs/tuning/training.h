// The logic of `train`, a job that starts other jobs. It does no I/O.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sumito/v1/control.pb.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

struct TrainingPlan {
  struct Step {
    std::string name;
    v1::JobSpec spec;
  };

  // Jobs to start now.
  std::vector<Step> steps;
  // Every version promoted so far. Those not yet registered should be.
  std::vector<v1::NamedEngine> versions;
  bool done = false;
};

// Each generation is self-play, a fit, a gating match and, if the new version passes, rating
// matches. Its sizes depend on the clock, so they cannot be worked out again later: the jobs
// already started, `children`, are the record of every decision, and the plan follows from them.
// Fills in the progress, headline, report and product of `status`.
TrainingPlan PlanTraining(std::span<const v1::JobStatus> children, v1::JobStatus& status);

}  // namespace sumito
