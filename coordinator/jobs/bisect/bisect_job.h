// Finding which of a line of versions lost strength.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <vector>

#include "coordinator/jobs/playing/paired_job.h"
#include "coordinator/stats/culprit.h"

namespace sumito {

// Every few pairs it chooses which two versions play next, from the results `lag` units back.
class BisectJob final : public PairedJob {
 public:
  BisectJob(const v1::JobSpec& spec, const Variant& variant, Openings openings);

  uint64_t Horizon() const override { return folded() + planned_.size(); }
  uint64_t ExpectedUnits() const override { return max_units_; }
  bool HasAllUnits() const override { return planned_.empty() || IsSure(); }
  bool HasSlowWork() const override { return update_due_; }
  void RunSlowWork() override;

 private:
  struct Pair {
    CulpritSearch::Versions versions;
    uint64_t opening;

    void Transfer(auto& archive) { archive(versions, opening); }
  };

  void PlanUnit(uint64_t unit, v1::Unit& out) const override;
  void FoldResult(const v1::UnitSummary& unit) override;
  void TransferState(Checkpoint& checkpoint) override;
  void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const override;
  double Progress() const override { return 2 * Confidence() - 1; }

  void PlanAnother();
  CulpritSearch::Versions ChooseVersions(uint64_t unit) const;
  // The likeliest culprit, or 0 for none, and its chance.
  size_t Likeliest() const;
  double Confidence() const { return search_.chances()[Likeliest()]; }
  bool IsSure() const { return Confidence() >= spec().bisect().confidence(); }

  uint64_t max_units_;
  CulpritSearch search_;
  bool update_due_ = false;
  std::deque<Pair> planned_;
  // Which openings each two versions have had.
  std::map<CulpritSearch::Versions, RangeSet> played_;
};

}  // namespace sumito
