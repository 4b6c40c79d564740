#include <algorithm>

#include "coordinator/jobs/analyse/analyse_job.h"
#include "coordinator/jobs/analyse/lines.h"
#include "coordinator/jobs/explore/analysts.h"
#include "coordinator/jobs/explore/explore.pb.h"
#include "coordinator/jobs/explore/explore_job.h"
#include "coordinator/jobs/explore/round_planner.h"
#include "coordinator/jobs/job_kind.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/trees/imported_games.h"
#include "core/records/move_line.h"
#include "core/records/transcript.h"
#include "core/text/strings.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

// For a run that ends by itself, and is given no --positions.
constexpr uint64_t kUsualMostPositions = 50'000'000;
constexpr uint32_t kUsualExploreLag = 4096;

bool OnlyImports(const v1::ExploreSpec& explore) {
  return explore.positions() == 0 && !explore.games().empty() && !IsFocused(explore);
}

// Small rounds choose best what to analyse, but a large tree's first ones would leave a cluster
// idle for longer than that is worth.
uint32_t UsualMinRound(const v1::ExploreSpec& explore) {
  if (explore.solve() || explore.exhaustive()) return 256;
  if (IsFocused(explore)) return std::clamp<uint64_t>(explore.positions() / 32, 32, 1024);
  if (explore.positions() < 200'000) return 256;
  return std::min<uint64_t>(explore.positions() / 100, kUsualExploreLag);
}

absl::Status ResolveTreeLine(v1::JobSpec& spec, const Variant& variant) {
  SUMITO_ASSIGN_OR_RETURN(const Position root, variant.Parse(spec.openings().start()));
  SUMITO_ASSIGN_OR_RETURN(const GameState line,
                          PlayLine(*variant.rules, root, spec.explore().line()));
  if (line.ending() == Ending::kRules) {
    return BadInput(
        "the game is already over in {}: it finished {}, so there is nothing to explore",
        Quote(variant.rules->FormatPosition(line.position())), ResultText(line.winners()));
  }
  if (spec.explore().has_line())
    spec.mutable_explore()->set_line(FormatLine(*variant.rules, line.moves()));
  return absl::OkStatus();
}

absl::Status ResolveExplore(v1::JobSpec& spec, const Variant& variant, JobInputs& inputs) {
  v1::ExploreSpec& explore = *spec.mutable_explore();
  explore.clear_earlier();
  explore.clear_analyst();
  explore.set_followed_files(explore.games_size());
  explore.set_newest_files(explore.games_size());
  explore.set_stops_at_proofs(explore.solve() || !explore.exhaustive());
  if ((explore.exhaustive() || explore.solve()) && explore.positions() == 0)
    explore.set_positions(kUsualMostPositions);
  if (explore.breadth() == 0) explore.set_breadth(40);
  if (explore.min_round() == 0) explore.set_min_round(UsualMinRound(explore));
  if (spec.lag() == 0) spec.set_lag(kUsualExploreLag);
  SUMITO_RETURN_IF_ERROR(ResolveTreeLine(spec, variant));
  if ((explore.positions() == 0 && !OnlyImports(explore)) ||
      explore.positions() > OpeningGraph::kMaxNodes) {
    return BadInput("--positions must be from 1 to {}", OpeningGraph::kMaxNodes);
  }
  if (explore.playouts() > 10'000 || explore.breadth() > 100'000 || explore.cache_mb() > 1 << 20)
    return BadInput("--playouts is at most 10000, --breadth 100000, and --cache 1048576");
  if (explore.follow_games() && (explore.solve() || explore.exhaustive()))
    return BadInput("--follow-games goes with neither --solve nor --exhaustive");
  SUMITO_RETURN_IF_ERROR(CheckAnalyst(spec.engines(0), "explore"));
  if (!spec.openings().book().empty())
    return BadInput("a tree grows from --layout or --fen, not from a book");
  for (const std::string& sha256 : explore.games()) {
    SUMITO_ASSIGN_OR_RETURN(const std::string file, inputs.File(sha256));
    SUMITO_RETURN_IF_ERROR(ForEachImportedGame(variant, file, [](const auto&, const auto&) {}));
  }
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

absl::Status CheckGamesToFollow(const v1::ExploreSpec& explore) {
  if (!explore.follow_games() || !explore.games().empty()) return absl::OkStatus();
  return BadInput("the tree {} has no games to follow; `sumito book import` adds them",
                  Quote(explore.name()));
}

absl::StatusOr<std::unique_ptr<Job>> StartExplore(const v1::JobSpec& spec, const Variant& variant,
                                                  JobInputs& inputs) {
  SUMITO_RETURN_IF_ERROR(CheckGamesToFollow(spec.explore()));
  SUMITO_ASSIGN_OR_RETURN(const Position root, variant.Parse(spec.openings().start()));
  auto job = std::make_unique<ExploreJob>(spec, variant, root, inputs.MakeScratch());
  for (const std::string& sha256 : spec.explore().games()) {
    SUMITO_ASSIGN_OR_RETURN(const std::string file, inputs.File(sha256));
    SUMITO_RETURN_IF_ERROR(job->AddGames(file));
  }
  return job;
}

// What a tree's values depend on: the rules, the root, and then the engine and its limit.
std::vector<std::pair<std::string_view, std::string>> TreeTerms(const v1::JobSpec& spec) {
  const Variant variant = *Variant::Of(spec.conditions().rules());
  const v1::Engine& engine = spec.engines(0);
  return {{"rules", variant.Describe()},
          {"root", variant.rules->FormatPosition(*variant.Parse(spec.openings().start()))},
          {"engine", engine.identity().substr(0, 12)},
          {"limit", DescribeLimit(LimitFor(engine, spec.conditions()))}};
}

absl::Status CheckTreeTerms(const v1::JobSpec& stored, const v1::JobSpec& asked, size_t count) {
  const auto before = TreeTerms(stored);
  const auto now = TreeTerms(asked);
  for (size_t i = 0; i < count; ++i) {
    if (before[i] == now[i]) continue;
    return BadInput(
        "the tree {} was {} with the {} {}, and cannot be extended with the {} {}; give another "
        "--name{}",
        Quote(asked.explore().name()),
        i < 2 ? "made" : "grown by " + Quote(stored.engines(0).name()), before[i].first,
        before[i].second, now[i].first, now[i].second,
        i < 2 ? "" : ", or search a line again with --line");
  }
  return absl::OkStatus();
}

void AddImportedFiles(v1::ExploreSpec& tree, const v1::ExploreSpec& asked) {
  if (asked.games().empty()) return;
  const int before = tree.games_size();
  for (const std::string& sha256 : asked.games()) {
    if (std::ranges::count(tree.games(), sha256) == 0) tree.add_games(sha256);
  }
  tree.set_newest_files(tree.games_size() - before);
}

// Ends the run in hand at `units`, and makes `next` the one after it. Its settings stay in force
// for the units that are in the log. Returns whether a checkpoint still holds.
bool AddRun(v1::ExploreSpec& tree, v1::ExploreSpec next, uint64_t units) {
  next.mutable_earlier()->Swap(tree.mutable_earlier());
  next.clear_games();
  next.mutable_games()->Swap(tree.mutable_games());
  next.set_followed_files(next.games_size());
  next.set_newest_files(tree.newest_files());
  if (next.cache_mb() == 0) next.set_cache_mb(tree.cache_mb());
  v1::ExploreSpec& last = *next.add_earlier() = tree;
  last.set_positions(units);
  const bool plain = !IsFocused(last) && !IsFocused(next);
  // Where it makes no difference, the old value spares the tree being folded again.
  if (plain && std::max(next.min_round(), last.min_round()) <= units / 20)
    next.set_min_round(last.min_round());
  // A round that was planned at the last unit would now be planned under the new settings.
  const bool same_rounds = last.breadth() == next.breadth() && last.max_ply() == next.max_ply() &&
                           last.exhaustive() == next.exhaustive() &&
                           last.stops_at_proofs() == next.stops_at_proofs() &&
                           last.min_round() == next.min_round();
  tree = std::move(next);
  return !plain || same_rounds;
}

// An import analyses nothing, so its run has the settings of the last, and no positions.
v1::ExploreSpec IdleRunAfter(v1::ExploreSpec last) {
  last.clear_earlier();
  last.set_positions(0);
  return last;
}

absl::StatusOr<bool> ExtendTree(v1::JobSpec& stored, const v1::JobSpec& asked, uint64_t units) {
  v1::ExploreSpec& tree = *stored.mutable_explore();
  AddImportedFiles(tree, asked.explore());
  if (OnlyImports(asked.explore())) {
    SUMITO_RETURN_IF_ERROR(CheckTreeTerms(stored, asked, 1));
    if (units > 0) return AddRun(tree, IdleRunAfter(tree), units);
    tree.set_positions(0);
    return false;
  }
  const bool any_engine = units == 0 || IsFocused(asked.explore());
  SUMITO_RETURN_IF_ERROR(CheckTreeTerms(stored, asked, any_engine ? 2 : 4));
  v1::ExploreSpec next = asked.explore();
  *next.mutable_games() = tree.games();
  SUMITO_RETURN_IF_ERROR(CheckGamesToFollow(next));
  if (units == 0) {
    next.set_followed_files(tree.games_size());
    next.set_newest_files(tree.newest_files());
    stored = asked;
    *stored.mutable_explore() = std::move(next);
    return false;
  }
  if (asked.lag() != kUsualExploreLag && asked.lag() != stored.lag())
    return BadInput("a tree keeps the --lag that it was started with");
  SUMITO_ASSIGN_OR_RETURN(const uint32_t analyst, FindOrAddAnalyst(stored, asked));
  next.set_analyst(analyst);
  return AddRun(tree, std::move(next), units);
}

// `known` has the fields `solved` and `solved_without_clock`.
void PrintProof(std::string_view subject, const auto& known, Document& out) {
  if (known.has_solved()) {
    out.Line("{} is solved: {}", subject, known.solved());
  } else if (known.has_solved_without_clock()) {
    out.Line("{} is {} with no move clock, which might run out first", subject,
             known.solved_without_clock());
  }
}

void PrintExplore(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::ExploreResult>(job.result());
  out.Line("The tree {}: {} positions, root value {:+}", result.name(), result.positions(),
           result.value());
  PrintProof("The root", result, out);
  if (result.has_line()) {
    out.Line("After {}, the side to move: {}", result.line().moves(),
             DescribeScore(result.line().value()));
    PrintProof("The line", result.line(), out);
  }
  if (result.searched_again() > 0)
    out.Line("{} searches have replaced earlier ones", Grouped(result.searched_again()));
  if (result.has_imported()) out.Line("{} games are imported", Grouped(result.imported().games()));
  PrintTally(result.tally(), out);
}

JobReferences FilesOfTree(const v1::JobSpec& spec) {
  return {.files = {spec.explore().games().begin(), spec.explore().games().end()}};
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
    .references = FilesOfTree,
    .extend = ExtendTree,
    .upgrade_version1 = UpgradeExplore};

}  // namespace sumito
