// Judging every move of some games: one unit for each.
#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "coordinator/jobs/analyse/analyse_job.h"
#include "coordinator/jobs/annotate/annotate.pb.h"
#include "coordinator/jobs/annotate/annotation.h"
#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/job_kind.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/trees/imported_games.h"

namespace sumito {
namespace {

constexpr size_t kMaxAnnotatedMoves = 2'000'000;
constexpr size_t kMaxSummarisedPlayers = 1000;

struct GamesToAnnotate {
  struct Turn {
    Move move;
    uint32_t player;  // In `result`, or beyond it for one who is not listed.
  };
  std::vector<Position> positions;
  std::vector<Turn> turns;
  // All that is known before any move is judged.
  v1::AnnotateResult result;

  absl::Status Read(const std::string& bytes, const Variant& variant) {
    SUMITO_ASSIGN_OR_RETURN(const v1::ImportedGames file, ParseImportedGames(bytes));
    for (const v1::ImportedGames::Game& game : file.games()) {
      if (game.start().empty()) {
        result.set_skipped(result.skipped() + 1);
        continue;
      }
      SUMITO_ASSIGN_OR_RETURN(const GameState played, ReplayImported(variant, game));
      if (game.players_size() != 2) return BadInput("a game to annotate needs two players");
      Add(game, played);
      if (turns.size() > kMaxAnnotatedMoves)
        return BadInput("the games have more than the limit of {} moves", kMaxAnnotatedMoves);
    }
    return absl::OkStatus();
  }

  // Lists those with the most games first, and leaves out the last.
  void RankPlayers() {
    std::vector<uint32_t> order(players_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(),
                             [&](uint32_t player) { return players_[player].games(); });
    std::vector<uint32_t> ranks(order.size());
    for (uint32_t rank = 0; rank < order.size(); ++rank) {
      ranks[order[rank]] = rank;
      if (rank < kMaxSummarisedPlayers) *result.add_players() = players_[order[rank]];
    }
    for (Turn& turn : turns) turn.player = ranks[turn.player];
  }

 private:
  void Add(const v1::ImportedGames::Game& game, const GameState& played) {
    result.set_games(result.games() + 1);
    std::array<uint32_t, 2> sides{};
    for (int side = 0; side < 2; ++side) {
      const auto [entry, added] = numbers_.try_emplace(game.players(side), players_.size());
      if (added) players_.emplace_back().set_name(entry->first);
      v1::AnnotateResult::Player& player = players_[sides[side] = entry->second];
      player.set_games(player.games() + 1);
      player.set_points(player.points() +
                        PointsOf(static_cast<Winners>(game.winners()), side) / double{kGamePoints});
    }
    Position position = played.start();
    for (const Move move : played.moves()) {
      positions.push_back(position);
      turns.push_back({move, sides[position.seat]});
      played.rules().Play(position, move);
    }
  }

  std::map<std::string, uint32_t> numbers_;
  std::vector<v1::AnnotateResult::Player> players_;
};

class AnnotateJob final : public RankingJob {
 public:
  AnnotateJob(const v1::JobSpec& spec, const Variant& variant, GamesToAnnotate games)
      : RankingJob(spec, variant, std::move(games.positions)),
        turns_(std::move(games.turns)),
        known_(std::move(games.result)),
        tallies_(known_.players_size()) {}

 private:
  struct MoveTally {
    std::array<uint64_t, 4> by_mark{};
    uint64_t best = 0;
    uint64_t loss = 0;

    uint64_t Count(Mark mark) const { return by_mark[static_cast<size_t>(mark)]; }
    void Transfer(auto& archive) { archive(by_mark, best, loss); }
  };

  void WantLines(uint64_t unit, v1::WantedLines& wanted) const override {
    wanted.set_count(1);
    wanted.set_also(turns_[unit].move);
  }

  void FoldResult(const v1::UnitSummary& unit) override {
    const GamesToAnnotate::Turn turn = turns_[folded() - 1];
    if (turn.player >= tallies_.size()) return;
    const MoveJudgement judged = JudgeMove(unit.analysis(), turn.move);
    MoveTally& tally = tallies_[turn.player];
    ++tally.by_mark[static_cast<size_t>(judged.mark)];
    tally.best += judged.is_best ? 1 : 0;
    tally.loss += judged.loss;
  }

  void TransferState(Checkpoint& checkpoint) override { checkpoint(tallies_); }

  void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const override {
    v1::AnnotateResult result = known_;
    result.set_moves(folded());
    result.set_digest(tally.digest());
    for (int i = 0; i < result.players_size(); ++i) {
      const MoveTally& moves = tallies_[i];
      v1::AnnotateResult::Player& player = *result.mutable_players(i);
      player.set_moves(std::reduce(moves.by_mark.begin(), moves.by_mark.end()));
      player.set_best_moves(moves.best);
      player.set_inaccuracies(moves.Count(Mark::kInaccuracy));
      player.set_mistakes(moves.Count(Mark::kMistake));
      player.set_blunders(moves.Count(Mark::kBlunder));
      player.set_mean_loss(static_cast<double>(moves.loss) /
                           static_cast<double>(std::max<uint64_t>(1, player.moves())));
    }
    Wrap(result, *status.mutable_result());
    status.set_headline(
        fmt::format("{} of {} moves in {} games", folded(), ExpectedUnits(), result.games()));
  }

  std::vector<GamesToAnnotate::Turn> turns_;
  v1::AnnotateResult known_;
  std::vector<MoveTally> tallies_;
};

JobReferences FilesToAnnotate(const v1::JobSpec& spec) {
  const auto asked = Unwrap<v1::AnnotateSpec>(spec.other());
  return {.files = {asked.games().begin(), asked.games().end()}};
}

absl::StatusOr<std::unique_ptr<Job>> StartAnnotate(const v1::JobSpec& spec, const Variant& variant,
                                                   JobInputs& inputs) {
  GamesToAnnotate games;
  for (const std::string& sha256 : FilesToAnnotate(spec).files) {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes, inputs.File(sha256));
    SUMITO_RETURN_IF_ERROR(games.Read(bytes, variant));
  }
  if (games.turns.empty()) return BadInput("there is no move to annotate");
  games.RankPlayers();
  return std::make_unique<AnnotateJob>(spec, variant, std::move(games));
}

absl::Status ResolveAnnotate(v1::JobSpec& spec, const Variant& variant, JobInputs& inputs) {
  SUMITO_RETURN_IF_ERROR(CheckAnalyst(spec.engines(0), "annotate"));
  return StartAnnotate(spec, variant, inputs).status();
}

void PrintAnnotate(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::AnnotateResult>(job.result());
  Table table({"Player", ">Games", ">Points", ">Moves", ">Best", ">Inaccuracies", ">Mistakes",
               ">Blunders", ">Mean loss"});
  for (const v1::AnnotateResult::Player& player : result.players()) {
    table.Add(
        {player.name(), Grouped(player.games()), fmt::format("{:g}", player.points()),
         Grouped(player.moves()),
         fmt::format("{}%", 100 * player.best_moves() / std::max<uint64_t>(1, player.moves())),
         Grouped(player.inaccuracies()), Grouped(player.mistakes()), Grouped(player.blunders()),
         fmt::format("{:.0f}", player.mean_loss())});
  }
  out.Add(std::move(table));
  if (result.skipped() > 0)
    out.Line("Records that could not be read, and are left as they were: {}", result.skipped());
  out.set_digest(result.digest());
}

}  // namespace

extern const JobKind kAnnotateKind = {
    .name = "annotate",
    .matches = [](const v1::JobSpec& spec) { return Holds<v1::AnnotateSpec>(spec.other()); },
    .result_type = v1::AnnotateResult::descriptor,
    .units = JobKind::Units::kPositions,
    .two_players_only = true,
    .usual_nodes = "50000",
    .usual_uai_limit = {"movetime", "20"},
    .resolve = ResolveAnnotate,
    .start = StartAnnotate,
    .print = PrintAnnotate,
    .references = FilesToAnnotate};

}  // namespace sumito
