#include <algorithm>

#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/explore/explore.pb.h"
#include "coordinator/jobs/explore/explore_job.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "core/text/strings.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

constexpr uint64_t kMaxTreePositions = 50'000'000;
constexpr uint32_t kUsualExploreLag = 4096;

// Small rounds choose best what to analyse, but a large tree's first ones would leave a cluster
// idle for longer than that is worth.
uint32_t UsualMinRound(const v1::ExploreSpec& explore) {
  const bool large = explore.positions() >= 200'000 && !explore.exhaustive();
  return large ? std::min<uint64_t>(explore.positions() / 100, kUsualExploreLag) : 256;
}

absl::Status ResolveExplore(v1::JobSpec& spec, const Variant& /*variant*/, JobInputs& /*inputs*/) {
  v1::ExploreSpec& explore = *spec.mutable_explore();
  explore.clear_earlier();
  if (explore.exhaustive() && explore.positions() == 0) explore.set_positions(kMaxTreePositions);
  if (explore.breadth() == 0) explore.set_breadth(40);
  if (explore.min_round() == 0) explore.set_min_round(UsualMinRound(explore));
  if (spec.lag() == 0) spec.set_lag(kUsualExploreLag);
  if (explore.positions() == 0 || explore.positions() > kMaxTreePositions)
    return BadInput("--positions must be from 1 to {}", kMaxTreePositions);
  if (explore.playouts() > 10'000 || explore.breadth() > 100'000)
    return BadInput("--playouts is at most 10000, and --breadth 100000");
  if (spec.engines(0).has_built_in() && !Searches(spec.engines(0)))
    return BadInput("explore needs an engine that gives scores");
  if (!spec.openings().book().empty())
    return BadInput("a tree grows from --layout or --fen, not from a book");
  return absl::OkStatus();
}

void UpgradeExplore(v1::JobSpec& spec, const Variant& /*variant*/) {
  v1::ExploreSpec& explore = *spec.mutable_explore();
  if (explore.breadth() == 0) explore.set_breadth(40);
  explore.set_min_round(256);
  for (v1::ExploreSpec& stage : *explore.mutable_earlier()) {
    stage.set_min_round(256);
    if (stage.breadth() == 0) stage.set_breadth(40);
  }
  if (spec.lag() == 0) spec.set_lag(4096);
}

absl::StatusOr<std::unique_ptr<Job>> StartExplore(const v1::JobSpec& spec, const Variant& variant,
                                                  JobInputs& /*inputs*/) {
  SUMITO_ASSIGN_OR_RETURN(const Position root, variant.Parse(spec.openings().start()));
  return std::make_unique<ExploreJob>(spec, variant, root);
}

// What a tree's values depend on, and so must not change as it grows.
std::vector<std::pair<std::string_view, std::string>> TreeTerms(const v1::JobSpec& spec) {
  const Variant variant = *Variant::Of(spec.conditions().rules());
  const v1::Engine& engine = spec.engines(0);
  return {{"rules", variant.Describe()},
          {"root", variant.rules->FormatPosition(*variant.Parse(spec.openings().start()))},
          {"engine", engine.identity().substr(0, 12)},
          {"limit", DescribeLimit(LimitFor(engine, spec.conditions()))}};
}

absl::StatusOr<bool> ExtendTree(v1::JobSpec& stored, const v1::JobSpec& asked, uint64_t units) {
  const auto before = TreeTerms(stored);
  const auto now = TreeTerms(asked);
  for (size_t i = 0; i < before.size(); ++i) {
    if (before[i] == now[i]) continue;
    return BadInput(
        "the tree {} was grown by {} with the {} {}, and cannot be extended with the {} {}; give "
        "another --name",
        Quote(asked.explore().name()), Quote(stored.engines(0).name()), before[i].first,
        before[i].second, now[i].first, now[i].second);
  }
  if (asked.lag() != kUsualExploreLag && asked.lag() != stored.lag())
    return BadInput("a tree keeps the --lag that it was started with");

  // The old settings stay in force for the units that are in the log.
  v1::ExploreSpec next = asked.explore();
  next.mutable_earlier()->Swap(stored.mutable_explore()->mutable_earlier());
  v1::ExploreSpec& stage = *next.add_earlier() = stored.explore();
  stage.set_positions(units);
  next.set_positions(std::max(next.positions(), units));
  // Where it makes no difference, the old value spares the tree being folded again.
  if (std::max(next.min_round(), stage.min_round()) <= units / 20)
    next.set_min_round(stage.min_round());
  // A round that was planned at the last unit would now be planned under the new settings.
  const bool same_rounds = stage.breadth() == next.breadth() && stage.max_ply() == next.max_ply() &&
                           stage.exhaustive() == next.exhaustive() &&
                           stage.min_round() == next.min_round();
  *stored.mutable_explore() = std::move(next);
  return same_rounds;
}

void PrintExplore(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::ExploreResult>(job.result());
  out.Line("The tree {}: {} positions, root value {:+}", result.name(), result.positions(),
           result.value());
  PrintTally(result.tally(), out);
}

JobNames NameExploredTree(v1::JobSpec& spec, uint64_t id) {
  if (spec.explore().name().empty() && id != 0)
    spec.mutable_explore()->set_name(fmt::format("tree{}", id));
  return {.tree = spec.explore().name()};
}

}  // namespace

extern const JobKind kExploreKind = {
    .name = "explore",
    .matches = [](const v1::JobSpec& spec) { return spec.has_explore(); },
    .result_type = v1::ExploreResult::descriptor,
    .units = JobKind::Units::kPositions,
    .two_players_only = true,
    .usual_nodes = "5000",
    .usual_uai_limit = {"movetime", "20"},
    .resolve = ResolveExplore,
    .start = StartExplore,
    .print = PrintExplore,
    .is_adaptive = AlwaysAdaptive,
    .name_products = NameExploredTree,
    .extend = ExtendTree,
    .upgrade_version1 = UpgradeExplore};

}  // namespace sumito
