#include "coordinator/web/api/games/games_api.h"

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/report/game_pgn.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/web/api/boards/drawing.h"
#include "coordinator/web/api/boards/game_result.h"
#include "coordinator/web/api/jobs/job_index.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

struct PlayedJob {
  v1::JobStatus status;
  Variant variant;

  static absl::StatusOr<PlayedJob> Load(Database& database, uint64_t id) {
    SUMITO_ASSIGN_OR_RETURN(StoredJob stored, LoadJob(database, id));
    SUMITO_ASSIGN_OR_RETURN(const Variant variant,
                            Variant::Of(stored.status.spec().conditions().rules()));
    return PlayedJob{std::move(stored.status), variant};
  }

  absl::StatusOr<v1::GameRecord> LoadGame(Database& database, uint64_t number) const {
    const uint64_t each = GamesInUnit(status.spec(), variant.sides());
    const uint64_t unit = (number - 1) / std::max<uint64_t>(each, 1);
    v1::GameRecord game;
    // A running job's stored count is only a checkpoint.
    if (number > 0 && each > 0 &&
        (unit < status.units() ||
         (status.state() == v1::RUNNING && HasUnit(database, status.id(), unit)))) {
      const auto index = static_cast<int>((number - 1) % each);
      SUMITO_RETURN_IF_ERROR(
          ScanGames(database, status.id(), unit, unit + 1, [&](const v1::GameRecords& all) {
            if (index < all.games_size()) game = all.games(index);
            return absl::OkStatus();
          }));
    }
    if (game.has_outcome()) return game;
    return Error(absl::StatusCode::kNotFound, "job {} has no game {}", status.id(), number);
  }

  Json Summarise(uint64_t number, const v1::Outcome& outcome, const Position* last) const {
    std::vector<std::string> players;
    Json winners = Json::array();
    for (int side = 0; side < outcome.engines_size(); ++side) {
      players.push_back(status.spec().engines(static_cast<int>(outcome.engines(side))).name());
      if (outcome.points(side) > 0) winners.push_back(side);
    }
    Json summary = {
        {"job", status.id()},
        {"number", number},
        {"game", variant.rules->name()},
        {"players", players},
        {"winners", std::move(winners)},
        {"material", std::vector<uint32_t>(outcome.material().begin(), outcome.material().end())},
        {"plies", outcome.plies()},
        {"ending", TerminationName(outcome.termination())},
        {"reason", outcome.reason()}};
    summary.update(DescribeResult(*variant.rules, outcome, last, players));
    return summary;
  }
};

}  // namespace

absl::StatusOr<Json> SummariseGames(Database& database, std::span<const FoundGame> games) {
  Json summaries = Json::array();
  PlayedJob job;
  for (const FoundGame& game : games) {
    if (job.status.id() != game.job) {
      SUMITO_ASSIGN_OR_RETURN(job, PlayedJob::Load(database, game.job));
    }
    v1::Outcome outcome;
    if (!outcome.ParseFromString(game.outcome)) continue;
    std::optional<Position> last;
    if (NeedsLastPosition(job.variant, outcome)) {
      SUMITO_ASSIGN_OR_RETURN(const v1::GameRecord record, job.LoadGame(database, game.index + 1));
      SUMITO_ASSIGN_OR_RETURN(const GameState state, Replay(job.variant, record));
      last = state.position();
    }
    summaries.push_back(job.Summarise(game.index + 1, outcome, last ? &*last : nullptr));
  }
  return summaries;
}

absl::StatusOr<Json> ShowGame(Database& database, uint64_t job, uint64_t number) {
  SUMITO_ASSIGN_OR_RETURN(const PlayedJob played, PlayedJob::Load(database, job));
  SUMITO_ASSIGN_OR_RETURN(const v1::GameRecord record, played.LoadGame(database, number));
  SUMITO_ASSIGN_OR_RETURN(const GameState state, Replay(played.variant, record));
  const Rules& rules = state.rules();
  Position position = state.start();
  Json positions = Json::array();
  Json moves = Json::array();
  positions.push_back(DrawPosition(rules, position));
  for (const Move move : state.moves()) {
    const int score = ScoreAt(record, moves.size());
    moves.emplace_back(DescribeMove(rules, position, move))["score"] =
        score == kNoScore ? Json() : Json(score);
    rules.Play(position, move);
    positions.push_back(DrawPosition(rules, position));
  }
  Json shown = played.Summarise(number, record.outcome(), &position);
  const v1::JobSpec& spec = played.status.spec();
  for (const uint32_t engine : record.outcome().engines())
    shown["limits"].push_back(
        DescribeLimit(LimitFor(spec.engines(static_cast<int>(engine)), spec.conditions())));
  shown["blocked"] = spec.conditions().rules().blocked();
  shown["opening_plies"] = record.opening_plies();
  shown["board"] = DrawBoard(rules);
  shown["positions"] = std::move(positions);
  shown["moves"] = std::move(moves);
  return shown;
}

absl::StatusOr<std::string> ShowGameAsPgn(Database& database, uint64_t job, uint64_t number) {
  SUMITO_ASSIGN_OR_RETURN(const PlayedJob played, PlayedJob::Load(database, job));
  SUMITO_ASSIGN_OR_RETURN(const v1::GameRecord record, played.LoadGame(database, number));
  return StoredGameAsPgn(played.status, number - 1, record, {});
}

}  // namespace sumito
