// Tuning options by play: simultaneous perturbation, with fishtest's schedule.
#pragma once

#include <deque>
#include <vector>

#include "coordinator/jobs/playing/trace.h"
#include "coordinator/jobs/tune/tuning_job.h"
#include "coordinator/stats/tuning/spsa_steps.h"

namespace sumito {

// For iteration k, from 1, of `iterations`.
inline SpsaGains GainsAt(const v1::SpsaParameter& parameter, uint64_t k, uint64_t iterations) {
  return GainsAt(SpsaSteps{parameter.c_end(), parameter.r_end()}, k, iterations);
}

// θ after a pair in which the side pushed by `sign` won `lead` more games than it lost.
double SpsaStep(const v1::SpsaParameter& parameter, const SpsaGains& gains, double theta, int sign,
                double lead);

// An iteration is one pair, planned from θ as it stood `lag` pairs before.
class SpsaJob final : public TuningJob {
 public:
  SpsaJob(const v1::JobSpec& spec, const Variant& variant, Openings openings);

  uint64_t Plannable(uint64_t wanted) override {
    return openings().Available(Job::Plannable(wanted));
  }
  uint64_t Horizon() const override { return std::min(folded() + spec().lag(), ExpectedUnits()); }
  uint64_t ExpectedUnits() const override { return UnitsFor(spec().spsa().games(), variant()); }
  StepPlan PlanSteps(double seconds) override;

 private:
  void PlanUnit(uint64_t unit, v1::Unit& out) const override;
  void FoldResult(const v1::UnitSummary& unit) override;
  void TransferState(Checkpoint& checkpoint) override;
  void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const override;
  // The engine with these values.
  v1::Engine EngineAt(const std::vector<double>& values, const std::string& name) const;
  const std::vector<double>& ThetaFor(uint64_t unit) const;
  int SignOf(uint64_t unit, size_t parameter) const;

  std::vector<double> start_;
  std::vector<double> theta_;
  // θ after each of the last `lag` units, as far as units remain to be planned from it.
  std::deque<std::vector<double>> history_;
  Trace trace_;
};

}  // namespace sumito
