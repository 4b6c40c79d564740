// Growing an opening tree.
#pragma once

#include "coordinator/jobs/trees/opening_graph.h"
#include "coordinator/jobs/unit_job.h"

namespace sumito {

// Unit u analyses node u. The tree grows in rounds of a few percent of its size, so that backing
// values up costs the same for each position however large it gets. The next round is planned
// while up to `lag` units of the last are still out.
class ExploreJob final : public UnitJob {
 public:
  ExploreJob(const v1::JobSpec& spec, const Variant& variant, const Position& root);

  uint64_t Plannable(uint64_t wanted) override {
    return std::min({wanted, graph_.size(), ExpectedUnits()});
  }
  void Plan(uint64_t unit, v1::Unit& out) const override;
  uint64_t ExpectedUnits() const override { return spec().explore().positions(); }
  bool IsAdaptive() const override { return true; }
  bool IsDone() const override { return folded() >= std::min(graph_.size(), ExpectedUnits()); }

  // Also brings the report's value up to date.
  std::vector<TreeNode> Snapshot() { return graph_.Snapshot(); }

 private:
  void FoldResult(const v1::UnitSummary& unit) override;
  std::string Report(Json& report, v1::JobStatus& status) const override;
  double Progress() const override;
  // The settings that were in force once this many positions had been analysed.
  const v1::ExploreSpec& StageAt(uint64_t positions) const;

  OpeningGraph graph_;
  uint64_t next_round_at_ = 1;
};

}  // namespace sumito
