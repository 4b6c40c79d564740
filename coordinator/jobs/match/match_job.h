// Two engines over a fixed number of pairs, until a sequential test stops, or until the interval
// is narrow enough.
#pragma once

#include <optional>

#include "coordinator/jobs/playing/paired_job.h"
#include "coordinator/jobs/playing/trace.h"
#include "coordinator/stats/sprt.h"

namespace sumito {

// Checks it, and fills in its defaults.
absl::Status ResolveMatchSpec(v1::MatchSpec& match);

class MatchJob final : public PairedJob {
 public:
  MatchJob(const v1::JobSpec& spec, const Variant& variant, Openings openings);

  uint64_t Plannable(uint64_t wanted) override {
    return openings().Available(std::min(wanted, max_units_));
  }
  uint64_t ExpectedUnits() const override { return std::min(max_units_, openings().limit()); }
  bool MayStopEarly() const override { return sprt_ || until_elo95_ > 0; }
  bool HasAllUnits() const override;
  StepPlan PlanSteps(double seconds) override;

 private:
  void PlanUnit(uint64_t unit, v1::Unit& out) const override { PlanPair(unit, 0, 1, out); }
  void FoldResult(const v1::UnitSummary& unit) override;
  void TransferState(Checkpoint& checkpoint) override;
  void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const override;
  std::optional<double> ExpectedUnitsLeft() const override;
  bool IsNarrowEnough() const;
  bool IsTooLopsided() const;
  bool PlaysIdentically() const;
  // The difference is exactly 0, which is nearer to H1 than to H0.
  bool PassesAsIdentical() const;
  void ReportTest(const Sprt& sprt, v1::MatchResult& result) const;

  uint64_t max_units_;
  double until_elo95_;
  std::optional<Sprt> sprt_;
  double llr_ = 0;
  UnitScores scores_;
  // The sums of the first engine's scores in each unit, and of their squares.
  double sum_ = 0;
  double squares_ = 0;
  uint64_t wins_ = 0;
  uint64_t losses_ = 0;
  uint64_t identical_units_ = 0;
  uint64_t decided_by_opening_ = 0;
  Trace trace_;
};

}  // namespace sumito
