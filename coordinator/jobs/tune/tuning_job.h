// What `tune` and `spsa` share: each registers an engine, and may then test it.
#pragma once

#include "coordinator/jobs/match/match.pb.h"
#include "coordinator/jobs/playing/paired_job.h"
#include "coordinator/jobs/results/typed.h"

namespace sumito {

class TuningJob : public PairedJob {
 public:
  using PairedJob::PairedJob;

 protected:
  // The test is on fresh openings. `test` is null for none.
  StepPlan RegisterAndTest(const v1::Engine& tuned, v1::Engine start, const v1::MatchSpec* test) {
    StepPlan plan;
    AddEngine(tuned, NameOf(0), plan);
    plan.done = test == nullptr || FinishedStep("sprt") != nullptr;
    if (plan.done || FindStep("sprt") != nullptr) return plan;
    v1::JobSpec& step = AddStep("sprt", plan).spec;
    step.set_seed(spec().seed() + 1);
    start.set_name(tuned.name() == "start" ? "start#2" : "start");
    *step.add_engines() = tuned;
    *step.add_engines() = std::move(start);
    *step.mutable_match() = *test;
    return plan;
  }

  // Adds the test, if it has begun, and puts the result in the status.
  template <typename Result>
  void ReportWithTest(Result& result, std::string headline, v1::JobStatus& status) const {
    if (const v1::JobStatus* test = FindStep("sprt")) {
      *result.mutable_sprt() = *test;
      result.set_verdict(Unwrap<v1::MatchResult>(test->result()).sprt().verdict());
      headline += "; against the start: " + test->headline();
      status.set_progress(test->progress());
    }
    Wrap(result, *status.mutable_result());
    status.set_headline(headline);
  }
};

}  // namespace sumito
