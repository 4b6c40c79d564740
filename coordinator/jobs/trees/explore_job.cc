#include "coordinator/jobs/trees/explore_job.h"

#include <algorithm>

#include "core/search/searcher.h"

namespace sumito {
namespace {

constexpr uint32_t kDefaultBreadth = 40;
constexpr size_t kLeastRound = 256;

}  // namespace

ExploreJob::ExploreJob(const v1::JobSpec& spec, const Variant& variant, const Position& root)
    : UnitJob(spec, variant), graph_(*variant.rules, root) {}

const v1::ExploreSpec& ExploreJob::StageAt(uint64_t positions) const {
  for (const v1::ExploreSpec& stage : spec().explore().earlier()) {
    if (positions < stage.positions()) return stage;
  }
  return spec().explore();
}

void ExploreJob::Plan(uint64_t unit, v1::Unit& out) const {
  out.set_kind(v1::Unit::ANALYSIS);
  out.set_start(variant().rules->FormatPosition(graph_.PositionOf(unit)));
  out.add_engines(0);
  out.set_playouts(StageAt(unit).playouts());
}

void ExploreJob::FoldResult(const v1::UnitSummary& unit) {
  graph_.Analyse(unit.analysis());
  if (folded() < next_round_at_) return;
  const v1::ExploreSpec& stage = StageAt(folded());
  const uint64_t lag = spec().lag() > 0 ? spec().lag() : 4096;
  const size_t before = graph_.size();
  const size_t wanted = std::max(kLeastRound, before / 20);
  const uint32_t breadth = stage.breadth() > 0 ? stage.breadth() : kDefaultBreadth;
  // Leaves whose children are all transpositions add nothing to wait for, so go round again.
  for (bool expanded = true; expanded && graph_.size() == before;) {
    graph_.BackUp();
    expanded = false;
    for (const uint32_t leaf :
         graph_.UrgentLeaves(static_cast<int>(stage.exhaustive() ? 4 * kWinScore : breadth),
                             stage.max_ply(), wanted)) {
      if (graph_.size() >= before + wanted) break;
      graph_.Expand(leaf);
      expanded = true;
    }
  }
  next_round_at_ = graph_.size() - std::min<uint64_t>(lag, (graph_.size() - before) / 2);
}

double ExploreJob::Progress() const {
  return spec().explore().exhaustive()
             ? static_cast<double>(folded()) / static_cast<double>(graph_.size())
             : UnitJob::Progress();
}

std::string ExploreJob::Report(Json& report, v1::JobStatus& /*status*/) const {
  report["name"] = spec().explore().name();
  report["positions"] = folded();
  report["value"] = graph_.node(0).value;
  return fmt::format("{} positions, root value {:+}", folded(), graph_.node(0).value);
}

}  // namespace sumito
