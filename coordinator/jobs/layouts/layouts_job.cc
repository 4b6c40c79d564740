// First-player advantage, draws and length in every layout: one self-play step for each.
#include "coordinator/jobs/layouts/layouts.pb.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/selfplay/selfplay.pb.h"
#include "coordinator/jobs/spec.h"
#include "coordinator/stats/elo.h"

namespace sumito {
namespace {

v1::LayoutsResult::Row LayoutRow(const v1::JobStatus& step, int sides) {
  const auto played = Unwrap<v1::SelfPlayResult>(step.result());
  const auto games = static_cast<double>(step.games());
  const double score = played.first_player_score();
  const double margin = played.first_player_score95();
  v1::LayoutsResult::Row row;
  row.set_layout(step.step());
  row.set_job(step.id());
  row.set_games(step.games());
  row.set_elo(EloOfScore(score, sides));
  row.set_elo95((EloOfScore(score + margin, sides) - EloOfScore(score - margin, sides)) / 2);
  row.set_draw_rate(static_cast<double>(played.draws()) / games);
  row.set_draw_rate95(ShareMargin(row.draw_rate(), games));
  row.set_plies(played.plies());
  row.set_plies95(played.plies95());
  for (const v1::NamedNumber& ending : played.tally().terminations()) {
    if (ending.name() == TerminationName(v1::PLY_LIMIT))
      row.set_ply_limit_rate(static_cast<double>(ending.whole()) / games);
  }
  return row;
}

class LayoutsJob final : public Job {
 public:
  LayoutsJob(const v1::JobSpec& spec, const Variant& variant)
      : Job(spec), variant_(variant), asked_(Unwrap<v1::LayoutsSpec>(spec.other())) {}

  StepPlan PlanSteps(double /*seconds*/) override {
    StepPlan plan;
    for (const std::string& layout : asked_.layouts()) {
      if (FindStep(layout) != nullptr) continue;
      const absl::StatusOr<Position> start = variant_.rules->FindLayout(layout);
      if (!start.ok()) {
        Fail(start.status());
        return {};
      }
      v1::JobSpec& step = AddStep(layout, plan).spec;
      *step.mutable_engines() = spec().engines();
      step.set_title(layout);
      step.mutable_openings()->set_start(variant_.rules->FormatPosition(*start));
      step.mutable_selfplay()->set_games(asked_.games());
    }
    plan.done = plan.steps.empty() && unfinished_steps() == 0;
    return plan;
  }

 private:
  void Report(v1::JobStatus& status) const override {
    v1::LayoutsResult result;
    for (const std::string& layout : asked_.layouts()) {
      if (const v1::JobStatus* step = FinishedStep(layout))
        *result.add_layouts() = LayoutRow(*step, variant_.sides());
    }
    Wrap(result, *status.mutable_result());
    status.set_progress(static_cast<double>(games_of_steps()) /
                        static_cast<double>(asked_.games() * asked_.layouts_size()));
    status.set_headline(
        fmt::format("{} of {} layouts", result.layouts_size(), asked_.layouts_size()));
  }

  Variant variant_;
  v1::LayoutsSpec asked_;
};

absl::Status ResolveLayouts(v1::JobSpec& spec, const Variant& variant, JobInputs& /*inputs*/) {
  if (!spec.openings().start().empty() || !spec.openings().book().empty())
    return BadInput("layouts plays every layout, so it takes no --layout, --fen or --book");
  auto asked = Unwrap<v1::LayoutsSpec>(spec.other());
  asked.clear_layouts();
  for (const Layout& layout : variant.rules->info().layouts)
    asked.add_layouts(std::string(layout.name));
  Wrap(asked, *spec.mutable_other());
  if (!spec.openings().has_random_plies()) spec.mutable_openings()->set_random_plies(4);
  return CheckGames(asked.games());
}

void PrintLayouts(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::LayoutsResult>(job.result());
  const auto variant = Variant::Of(job.spec().conditions().rules());
  const int sides = variant.ok() ? variant->sides() : 2;
  Table table(
      {"Layout", ">First player's Elo", ">±", ">Draws", ">±", ">Plies", ">±", ">At ply limit"});
  for (const v1::LayoutsResult::Row& row : result.layouts()) {
    const auto [elo, margin] = EloCells(row.elo(), row.elo95(), row.games(), sides);
    table.Add({row.layout(), elo, margin, fmt::format("{:.1f}%", 100 * row.draw_rate()),
               fmt::format("{:.1f}", 100 * row.draw_rate95()), fmt::format("{:.0f}", row.plies()),
               fmt::format("{:.1f}", row.plies95()),
               fmt::format("{:.1f}%", 100 * row.ply_limit_rate())});
  }
  out.Add(std::move(table));
}

}  // namespace

extern const JobKind kLayoutsKind = {
    .name = "layouts",
    .matches = [](const v1::JobSpec& spec) { return Holds<v1::LayoutsSpec>(spec.other()); },
    .result_type = v1::LayoutsResult::descriptor,
    .units = JobKind::Units::kNone,
    .resolve = ResolveLayouts,
    .start = StartPlain<LayoutsJob>,
    .print = PrintLayouts};

}  // namespace sumito
