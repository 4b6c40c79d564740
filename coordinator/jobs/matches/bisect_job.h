// Finding which of a line of versions lost strength.
#pragma once

#include <deque>

#include "coordinator/jobs/paired_job.h"
#include "coordinator/stats/culprit.h"

namespace sumito {

// Every few pairs it chooses which two versions play next, from the results `lag` units back.
class BisectJob final : public PairedJob {
 public:
  BisectJob(const v1::JobSpec& spec, const Variant& variant, Openings openings);

  uint64_t Plannable(uint64_t wanted) override {
    return std::min(wanted, folded() + planned_.size());
  }
  void Plan(uint64_t unit, v1::Unit& out) const override;
  uint64_t ExpectedUnits() const override { return most_units_; }
  bool IsAdaptive() const override { return true; }
  bool IsDone() const override { return planned_.empty() || Confidence() >= wanted_confidence_; }

 private:
  struct Pair {
    CulpritSearch::Versions versions;
    uint64_t opening;
  };

  void FoldResult(const v1::UnitSummary& unit) override;
  std::string Report(Json& report, v1::JobStatus& status) const override;
  double Progress() const override { return 2 * Confidence() - 1; }
  void PlanAnother();
  // The likeliest culprit, or 0 for none, and its chance.
  size_t Likeliest() const;
  double Confidence() const { return search_.chances()[Likeliest()]; }

  uint64_t most_units_;
  double wanted_confidence_;
  CulpritSearch search_;
  std::deque<Pair> planned_;
  // Which openings each two versions have had.
  std::map<CulpritSearch::Versions, std::vector<bool>> played_;
};

}  // namespace sumito
