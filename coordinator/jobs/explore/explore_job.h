// Growing an opening tree.
#pragma once

#include <algorithm>

#include "coordinator/jobs/explore/opening_graph.h"
#include "coordinator/jobs/playing/game_job.h"

namespace sumito {

// Unit u analyses node u. The tree grows in rounds of a few percent of its size, so that backing
// values up costs the same for each position however large it gets. The next round is planned
// while up to `lag` units of the last are still out.
class ExploreJob final : public GameJob {
 public:
  ExploreJob(const v1::JobSpec& spec, const Variant& variant, const Position& root);

  uint64_t Horizon() const override { return std::min(graph_.size(), ExpectedUnits()); }
  // Its rounds grow with the tree.
  std::string WindowSetting() const override { return "the size of the tree so far"; }
  uint64_t ExpectedUnits() const override { return spec().explore().positions(); }
  bool HasAllUnits() const override { return folded() >= std::min(graph_.size(), ExpectedUnits()); }

  // Also brings the report's value up to date.
  std::optional<std::vector<TreeNode>> Tree() override { return graph_.Snapshot(); }
  bool HasSlowWork() const override { return round_due_; }
  // Plans the next round.
  void RunSlowWork() override;

 private:
  void PlanUnit(uint64_t unit, v1::Unit& out) const override;
  void FoldResult(const v1::UnitSummary& unit) override;
  void TransferState(Checkpoint& checkpoint) override;
  void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const override;
  double Progress() const override;
  // The settings that were in force once this many positions had been analysed.
  const v1::ExploreSpec& StageAt(uint64_t positions) const;

  OpeningGraph graph_;
  uint64_t next_round_at_ = 1;
  bool round_due_ = false;
};

}  // namespace sumito
