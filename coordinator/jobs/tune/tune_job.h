// Tuning options by play, with a model of strength that places its own games.
#pragma once

#include <vector>

#include "coordinator/jobs/tune/tune.pb.h"
#include "coordinator/jobs/tune/tuning_job.h"
#include "coordinator/stats/elo.h"
#include "coordinator/stats/tuning/tuner.h"

namespace sumito {

// The units that the model learns from. They come first.
uint64_t LearningUnits(const v1::TuneSpec& tune, const Variant& variant);

// After the learning units the values are settled, and the rest of the units play them against the
// engine as it was given.
class TuneJob final : public TuningJob {
 public:
  static absl::StatusOr<std::unique_ptr<Job>> Start(const v1::JobSpec& spec, const Variant& variant,
                                                    JobInputs& inputs);
  TuneJob(const v1::JobSpec& spec, const Variant& variant, Openings openings);

  uint64_t Plannable(uint64_t wanted) override {
    return openings().Available(Job::Plannable(wanted));
  }
  uint64_t Horizon() const override;
  v1::Needs Needs() const override;
  uint64_t ExpectedUnits() const override { return learning_units_ + check_units_; }
  bool HasSlowWork() const override { return folded() == learning_units_ && settled_.empty(); }
  void RunSlowWork() override;
  StepPlan PlanSteps(double seconds) override;

 private:
  void PlanUnit(uint64_t unit, v1::Unit& out) const override;
  void FoldResult(const v1::UnitSummary& unit) override;
  void TransferState(Checkpoint& checkpoint) override;
  void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const override;
  // Some values may crash the engine, and it takes a few stages to learn which.
  bool ExpectsForfeits() const override { return folded() < 4 * spec().lag() + 256; }

  absl::Status LearnEarlierTunes(JobInputs& inputs);
  void Learn(const v1::UnitSummary& unit);
  void RefreshEffects() const;
  v1::Engine TunedEngine() const;

  v1::TuneSpec tune_;
  uint64_t learning_units_;
  uint64_t check_units_;
  Tuner tuner_;
  uint64_t earlier_units_ = 0;
  std::vector<double> settled_;
  UnitScores check_;

  // For reports, each with the number of units that had been learnt when it was worked out.
  mutable std::vector<std::pair<OptionEffect, uint64_t>> effects_;
};

}  // namespace sumito
