// Tuning options by play: simultaneous perturbation, with fishtest's schedule.
#pragma once

#include <deque>
#include <vector>

#include "coordinator/jobs/paired_job.h"

namespace sumito {

struct SpsaGains {
  double c;  // How far the two engines are pushed from θ.
  double r;  // θ moves by r·c for each game of difference.
};

// For iteration k, from 1, of `iterations`.
SpsaGains GainsAt(const v1::SpsaParameter& parameter, uint64_t k, uint64_t iterations);

// θ after a pair in which the side pushed by `sign` won `lead` more games than it lost.
double SpsaStep(const v1::SpsaParameter& parameter, const SpsaGains& gains, double theta, int sign,
                double lead);

// An iteration is one pair, planned from θ as it stood `lag` pairs before.
class SpsaJob final : public PairedJob {
 public:
  SpsaJob(const v1::JobSpec& spec, const Variant& variant, Openings openings);

  uint64_t Plannable(uint64_t wanted) override {
    return openings().Available(std::min(wanted, folded() + planned_.size()));
  }
  void Plan(uint64_t unit, v1::Unit& out) const override;
  uint64_t ExpectedUnits() const override { return UnitsFor(spec().spsa().games()); }
  bool IsAdaptive() const override { return true; }
  bool IsDone() const override { return planned_.empty(); }

 private:
  void FoldResult(const v1::UnitSummary& unit) override;
  std::string Report(Json& report, v1::JobStatus& status) const override;
  void PlanAnother();
  int SignOf(uint64_t unit, size_t parameter) const;

  std::vector<double> theta_;
  std::deque<std::vector<double>> planned_;  // θ for each unit.
  Trace<std::vector<double>> trace_;         // Games, then θ.
};

}  // namespace sumito
