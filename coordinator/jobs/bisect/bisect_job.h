// Finding which of a line of versions lost strength.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "coordinator/jobs/bisect/bisect.pb.h"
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
  bool CanDoWithout(uint32_t engine) const override {
    return engine > 0 && engine + 1 < search_.chances().size();
  }
  bool HasSlowWork() const override { return update_due_; }
  void RunSlowWork() override;

 private:
  struct Pair {
    CulpritSearch::Versions versions;
    uint64_t opening;

    void Transfer(auto& archive) { archive(versions, opening); }
  };

  // The culprit is among these versions, which games cannot tell apart; 0 is that there is none.
  struct Answer {
    size_t first = 0;
    size_t last = 0;
    double chance = 0;
  };

  void PlanUnit(uint64_t unit, v1::Unit& out) const override;
  void FoldResult(const v1::UnitSummary& unit) override;
  void TransferState(Checkpoint& checkpoint) override;
  void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const override;
  double Progress() const override { return 2 * Confidence() - 1; }

  void PlanAnother();
  CulpritSearch::Versions ChooseVersions(uint64_t unit) const;
  // How much the search should like to play each version. Empty if none needs building.
  std::vector<double> Appeal() const;
  Answer Likeliest() const;
  double Confidence() const { return Likeliest().chance; }
  void ReportAnswer(v1::BisectResult& result, v1::JobStatus& status) const;
  bool IsSure() const { return Confidence() >= spec().bisect().confidence(); }

  uint64_t max_units_;
  CulpritSearch search_;
  bool update_due_ = false;
  std::deque<Pair> planned_;
  // Which openings each two versions have had.
  std::map<CulpritSearch::Versions, RangeSet> played_;
  // The versions that cannot be built, and why.
  std::map<uint32_t, std::string> unbuilt_;
};

}  // namespace sumito
