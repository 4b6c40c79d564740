#include "coordinator/jobs/explore/explore_job.h"

#include <array>
#include <utility>

#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/explore/analysts.h"
#include "coordinator/jobs/explore/explore.pb.h"
#include "coordinator/jobs/explore/round_planner.h"
#include "coordinator/jobs/explore/snapshot.h"
#include "coordinator/jobs/results/typed.h"
#include "core/records/move_line.h"
#include "core/records/transcript.h"

namespace sumito {
namespace {

constexpr size_t kUsualTreeCacheMb = 1024;

// `out` has the fields `value`, `solved` and `solved_without_clock`.
void ReportStanding(const Rules& rules, const Position& position, int value, Proof proof,
                    auto& out) {
  out.set_value(value);
  if (!proof.exists()) return;
  const int winner = proof.value > 0 ? position.seat : position.seat ^ 1;
  out.set_solved_without_clock(
      std::string(ResultText(proof.value == 0 ? AllSides(2) : static_cast<Winners>(1 << winner))));
  if (proof.HoldsAt(rules, position.clock)) out.set_solved(out.solved_without_clock());
}

}  // namespace

ExploreJob::ExploreJob(const v1::JobSpec& spec, const Variant& variant, const Position& root,
                       std::unique_ptr<Scratch> scratch)
    : GameJob(spec, variant),
      root_(root),
      cache_((spec.explore().cache_mb() > 0 ? spec.explore().cache_mb() : kUsualTreeCacheMb) << 20,
             std::move(scratch)),
      graph_(*variant.rules, root, cache_),
      games_(cache_) {}

absl::Status ExploreJob::AddGames(const std::string& file) {
  SUMITO_RETURN_IF_ERROR(games_.AddFile(variant(), file));
  if (std::cmp_less(games_.files(), spec().explore().games_size())) return absl::OkStatus();
  games_.CountMoves(games_.files());
  positions_of_games_ = games_.positions();
  return absl::OkStatus();
}

const v1::ExploreSpec& ExploreJob::Run(int index) const {
  const v1::ExploreSpec& last = spec().explore();
  return index < last.earlier_size() ? last.earlier(index) : last;
}

uint64_t ExploreJob::EndOfRun() const {
  if (!IsInLastRun()) return run().positions();
  if (run().positions() == 0) return run_start_;
  if (!IsFocused(run())) return std::max(run_start_, run().positions() + searched_again_);
  const uint64_t end = std::max(run_start_ + run().positions(), line_linked_at_);
  return std::max(run_start_, std::min(end, OpeningGraph::kMaxNodes));
}

void ExploreJob::PlanUnit(uint64_t unit, v1::Unit& out) const {
  out.set_kind(v1::Unit::ANALYSIS);
  out.set_start(
      variant().rules->FormatPosition(graph_.PositionOf(graph_.node(graph_.QueuedAt(unit)))));
  out.add_engines(run().analyst());
  out.set_playouts(run().playouts());
}

void ExploreJob::FoldResult(const v1::UnitSummary& unit) {
  if (graph_.Analyse(folded() - 1, unit.analysis(), static_cast<uint8_t>(run().analyst())))
    ++searched_again_;
  round_due_ = folded() >= next_round_at_;
}

// A round that is due at a run's last unit is that run's, as it was when the run ended there. But
// from one plain run to another it is the later one's, as in the first release.
void ExploreJob::RunSlowWork() {
  while (IsRunOver() && !IsFocused(run()) && !IsFocused(Run(run_ + 1))) {
    ++run_;
    run_start_ = folded();
  }
  if (round_due_) return PlanRound();
  if (IsRunOver()) StartNextRun();
}

// A focused run sets aside what was queued, and a plain one takes it all up again.
void ExploreJob::StartNextRun() {
  ++run_;
  run_start_ = folded();
  line_standing_ = {};
  graph_.DropQueueFrom(folded());
  for (uint32_t node = 0; !IsFocused(run()) && node < graph_.size(); ++node) {
    if (!graph_.state(node).analysed()) graph_.Queue(node);
  }
  line_linked_at_ = 0;
  next_round_at_ = graph_.queued();
  round_due_ = folded() >= next_round_at_;
}

GameState ExploreJob::Line() const {
  return PlayLine(*variant().rules, root_, run().line()).value_or(variant().Start(root_));
}

void ExploreJob::ExpandLine(const GameState& line) {
  const uint64_t before = graph_.queued();
  Position position = root_;
  for (const Move move : line.moves()) {
    graph_.Expand(std::array{graph_.Find(position).value_or(0)});
    line.rules().Play(position, move);
  }
  if (graph_.queued() > before) line_linked_at_ = graph_.queued();
}

void ExploreJob::PlanRound() {
  round_due_ = false;
  const uint64_t before = graph_.queued();
  const uint64_t so_far = IsFocused(run()) ? before - run_start_ : before;
  const uint64_t wanted = std::max<uint64_t>(run().min_round(), so_far / 20);
  const GameState line = Line();
  ExpandLine(line);
  // Leaves whose children are all transpositions add nothing to wait for, so go round again.
  for (bool changed = true; changed && graph_.queued() == before;) {
    RoundPlanner planner(graph_, run(), OutdatedAnalysts(spec(), run()));
    NoteStandings(planner.values(), planner.proofs());
    changed = !run().follow_games() && planner.DeepenLeaves(line.position(), wanted);
    if (!run().follow_games()) continue;
    games_.CountMoves(run().followed_files());
    planner.FollowGames(games_, line.position(), line.moves().size(), wanted);
  }
  next_round_at_ =
      graph_.queued() - std::min<uint64_t>(spec().lag(), (graph_.queued() - before) / 2);
}

void ExploreJob::NoteStandings(const Minimax& values, const Proofs* proofs) {
  for (const auto& [standing, position] :
       {std::pair(&root_standing_, root_), {&line_standing_, Line().position()}}) {
    const std::optional<uint32_t> node = graph_.Find(position);
    if (!node) continue;
    standing->value = values.ValueOf(graph_.state(*node), position.seat);
    if (proofs != nullptr) standing->proof = proofs->Of(graph_.state(*node));
  }
}

bool ExploreJob::WriteTree(TreePageSink take) {
  const Skeleton skeleton(graph_);
  const Minimax values(skeleton, LeafValues::kScores);
  const Proofs proofs(skeleton);
  NoteStandings(values, &proofs);
  games_.CountMoves(games_.files());
  TreePageWriter pages(take);
  WriteSnapshot(skeleton, values, proofs, games_.counts(), pages);
  return true;
}

double ExploreJob::Progress() const {
  const uint64_t first = IsFocused(run()) ? run_start_ : 0;
  const uint64_t end = run().exhaustive() ? graph_.queued() : EndOfRun();
  return static_cast<double>(folded() - first) /
         static_cast<double>(std::max<uint64_t>(1, end - first));
}

void ExploreJob::TransferState(Checkpoint& checkpoint) {
  checkpoint(run_, run_start_, line_linked_at_, searched_again_, next_round_at_, round_due_,
             root_standing_, line_standing_);
  graph_.Transfer(checkpoint);
}

void ExploreJob::ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const {
  const Rules& rules = *variant().rules;
  v1::ExploreResult result;
  *result.mutable_tally() = tally;
  result.set_name(spec().explore().name());
  result.set_positions(folded() - searched_again_);
  result.set_searched_again(searched_again_);
  ReportStanding(rules, root_, root_standing_.value, root_standing_.proof, result);
  if (!run().line().empty()) {
    result.mutable_line()->set_moves(run().line());
    ReportStanding(rules, Line().position(), line_standing_.value, line_standing_.proof,
                   *result.mutable_line());
  }
  if (const size_t files = games_.files(); files > 0) {
    v1::ExploreResult::Imported& imported = *result.mutable_imported();
    imported.set_games(games_.GamesIn(files));
    imported.set_positions(positions_of_games_);
    imported.set_newest_games(imported.games() -
                              games_.GamesIn(files - spec().explore().newest_files()));
  }
  Wrap(result, *status.mutable_result());
  status.set_headline(
      fmt::format("{} positions, root value {:+}", result.positions(), result.value()));
}

}  // namespace sumito
