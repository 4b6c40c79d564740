#include "coordinator/jobs/explore/explore_job.h"

#include <algorithm>

#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/explore/explore.pb.h"
#include "coordinator/jobs/results/typed.h"
#include "core/search/searcher.h"

namespace sumito {

ExploreJob::ExploreJob(const v1::JobSpec& spec, const Variant& variant, const Position& root)
    : GameJob(spec, variant), graph_(*variant.rules, root) {}

const v1::ExploreSpec& ExploreJob::StageAt(uint64_t positions) const {
  for (const v1::ExploreSpec& stage : spec().explore().earlier()) {
    if (positions < stage.positions()) return stage;
  }
  return spec().explore();
}

void ExploreJob::PlanUnit(uint64_t unit, v1::Unit& out) const {
  out.set_kind(v1::Unit::ANALYSIS);
  out.set_start(variant().rules->FormatPosition(graph_.PositionOf(unit)));
  out.add_engines(0);
  out.set_playouts(StageAt(unit).playouts());
}

void ExploreJob::FoldResult(const v1::UnitSummary& unit) {
  graph_.Analyse(unit.analysis());
  round_due_ = folded() >= next_round_at_;
}

void ExploreJob::RunSlowWork() {
  round_due_ = false;
  const v1::ExploreSpec& stage = StageAt(folded());
  const size_t before = graph_.size();
  const size_t wanted = std::max<size_t>(stage.min_round(), before / 20);
  // Leaves whose children are all transpositions add nothing to wait for, so go round again.
  for (bool expanded = true; expanded && graph_.size() == before;) {
    graph_.BackUp();
    expanded = false;
    for (const uint32_t leaf :
         graph_.UrgentLeaves(static_cast<int>(stage.exhaustive() ? 4 * kWinScore : stage.breadth()),
                             stage.max_ply(), wanted)) {
      if (graph_.size() >= before + wanted) break;
      graph_.Expand(leaf);
      expanded = true;
    }
  }
  next_round_at_ = graph_.size() - std::min<uint64_t>(spec().lag(), (graph_.size() - before) / 2);
}

double ExploreJob::Progress() const {
  return spec().explore().exhaustive()
             ? static_cast<double>(folded()) / static_cast<double>(graph_.size())
             : GameJob::Progress();
}

void ExploreJob::TransferState(Checkpoint& checkpoint) {
  checkpoint(next_round_at_, round_due_);
  graph_.Transfer(checkpoint);
}

void ExploreJob::ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const {
  v1::ExploreResult result;
  *result.mutable_tally() = tally;
  result.set_name(spec().explore().name());
  result.set_positions(folded());
  result.set_value(graph_.node(0).value);
  Wrap(result, *status.mutable_result());
  status.set_headline(fmt::format("{} positions, root value {:+}", folded(), result.value()));
}

}  // namespace sumito
