#include "coordinator/web/api/games_api.h"

#include <chrono>
#include <limits>
#include <ranges>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/catalog/trees/stored_tree.h"
#include "coordinator/report/game_pgn.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/store/tree_table.h"
#include "coordinator/web/api/drawing.h"

namespace sumito {
namespace {

constexpr std::chrono::milliseconds kSearchTime{60};
constexpr uint64_t kNoEnd = std::numeric_limits<uint64_t>::max();

uint64_t GamesInUnit(const v1::JobSpec& spec, const Variant& variant) {
  return KindOf(spec).units == JobKind::Units::kGames ? 1 : variant.sides();
}

// A running job's stored count is only a checkpoint.
uint64_t VisibleUnits(const v1::JobStatus& job) {
  return job.state() == v1::RUNNING ? kNoEnd : job.units();
}

Json SummariseGame(const v1::JobStatus& job, uint64_t number, const v1::Outcome& outcome) {
  Json players = Json::array();
  Json winners = Json::array();
  for (int side = 0; side < outcome.engines_size(); ++side) {
    players.push_back(job.spec().engines(static_cast<int>(outcome.engines(side))).name());
    if (outcome.points(side) > 0) winners.push_back(side);
  }
  return {{"job", job.id()},
          {"number", number},
          {"game", job.spec().conditions().rules().game()},
          {"players", std::move(players)},
          {"winners", std::move(winners)},
          {"material", std::vector<uint32_t>(outcome.material().begin(), outcome.material().end())},
          {"plies", outcome.plies()},
          {"ending", TerminationName(outcome.termination())},
          {"reason", outcome.reason()}};
}

struct GameFilter {
  uint64_t job = 0;
  std::string engine;
  std::string identity;  // If `engine` is registered.
  std::string result;
  std::optional<v1::Termination> ending;

  static absl::StatusOr<GameFilter> Of(Database& database, const Parameters& parameters) {
    GameFilter filter = {.engine = parameters.Text("engine"), .result = parameters.Text("result")};
    SUMITO_ASSIGN_OR_RETURN(filter.job, parameters.Number<uint64_t>("job", 0));
    if (const auto named = FindEngine(database, filter.engine))
      filter.identity = named->engine().identity();
    const std::string& result = filter.result;
    if (!result.empty() && result != "win" && result != "draw" && result != "loss")
      return BadInput("result is {} but must be win, draw or loss", Quote(result));
    const std::string ending = parameters.Text("ending");
    std::vector<std::string> endings;
    for (int i = 0; i < v1::Termination_ARRAYSIZE; ++i) {
      const auto termination = static_cast<v1::Termination>(i);
      if (endings.emplace_back(TerminationName(termination)) == ending) filter.ending = termination;
    }
    if (!ending.empty() && !filter.ending)
      return BadInput("ending is {} but must be one of: {}", Quote(ending), Join(endings, ", "));
    return filter;
  }

  bool Wants(const v1::Engine& candidate) const {
    return engine.empty() || candidate.name() == engine || candidate.identity() == identity;
  }

  // The result is the engine's or, without one, the first player's.
  bool Wants(const v1::JobSpec& spec, const BriefOutcome& game) const {
    if (ending && game.termination != *ending) return false;
    for (int side = 0; side < (engine.empty() ? 1 : game.sides); ++side) {
      if (!Wants(spec.engines(static_cast<int>(game.engines[side])))) continue;
      const uint32_t points = game.points[side];
      const char* unless_won = points == 0 ? "loss" : "draw";
      if (result.empty() || result == (points == kGamePoints ? "win" : unless_won)) return true;
    }
    return false;
  }
};

class GameSearch {
 public:
  GameSearch(Database& database, GameFilter filter, size_t limit)
      : database_(database), filter_(std::move(filter)), limit_(limit) {}

  // Starts at the game with index `from` in the job `newest`.
  absl::StatusOr<Json> Run(uint64_t newest, uint64_t from) {
    std::vector<uint64_t> ids =
        filter_.job == 0 ? AllJobIds(database_) : ChildIds(database_, filter_.job);
    if (filter_.job != 0) ids.insert(ids.begin(), filter_.job);
    for (const uint64_t id : std::views::reverse(ids)) {
      if (id > newest) continue;
      SUMITO_RETURN_IF_ERROR(SearchJob(id, id == newest ? from : 0));
      if (!next_.is_null()) break;
    }
    return Json{{"games", std::move(games_)}, {"next", next_}};
  }

 private:
  absl::Status SearchJob(uint64_t id, uint64_t from) {
    SUMITO_ASSIGN_OR_RETURN(const StoredJob stored, LoadJob(database_, id));
    const v1::JobStatus& job = stored.status;
    const auto wanted = [&](const v1::Engine& engine) { return filter_.Wants(engine); };
    if (KindOf(job.spec()).units == JobKind::Units::kPositions ||
        std::ranges::none_of(job.spec().engines(), wanted))
      return absl::OkStatus();
    SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(job.spec().conditions().rules()));
    const uint64_t each = GamesInUnit(job.spec(), variant);
    ScanOutcomes(database_, id, from / each,
                 [&](uint64_t unit, std::span<const BriefOutcome> games) {
                   if (unit >= VisibleUnits(job)) return false;
                   // Every search looks at some games, so that it always gets further.
                   if (++looked_at_ % 256 == 0 && std::chrono::steady_clock::now() > deadline_)
                     return StopAt(id, unit * each);
                   uint64_t index = each * unit;
                   for (const BriefOutcome& game : games) {
                     if (index++ < from || !filter_.Wants(job.spec(), game)) continue;
                     if (games_.size() == limit_) return StopAt(id, index - 1);
                     if (v1::Outcome whole; whole.ParseFromString(std::string(game.serialized)))
                       games_.push_back(SummariseGame(job, index, whole));
                   }
                   return true;
                 });
    return absl::OkStatus();
  }

  bool StopAt(uint64_t job, uint64_t index) {
    next_ = fmt::format("{}-{}", job, index);
    return false;
  }

  Database& database_;
  GameFilter filter_;
  size_t limit_;
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + kSearchTime;
  uint64_t looked_at_ = 0;
  Json games_ = Json::array();
  Json next_;
};

struct NumberedGame {
  v1::JobStatus job;
  Variant variant;
  v1::GameRecord record;
};

absl::StatusOr<NumberedGame> LoadNumberedGame(Database& database, uint64_t id, uint64_t number) {
  SUMITO_ASSIGN_OR_RETURN(StoredJob stored, LoadJob(database, id));
  NumberedGame game = {std::move(stored.status)};
  SUMITO_ASSIGN_OR_RETURN(game.variant, Variant::Of(game.job.spec().conditions().rules()));
  const uint64_t each = GamesInUnit(game.job.spec(), game.variant);
  const uint64_t unit = (number - 1) / each;
  const auto index = static_cast<int>((number - 1) % each);
  if (number > 0 && unit < VisibleUnits(game.job) &&
      (unit < game.job.units() || HasUnit(database, id, unit))) {
    SUMITO_RETURN_IF_ERROR(ScanGames(database, id, unit, unit + 1, [&](const v1::GameRecords& all) {
      if (index < all.games_size()) game.record = all.games(index);
      return absl::OkStatus();
    }));
  }
  if (game.record.has_outcome()) return game;
  return Error(absl::StatusCode::kNotFound, "job {} has no game {}", id, number);
}

}  // namespace

absl::StatusOr<Json> FindGames(Database& database, const Parameters& parameters) {
  SUMITO_ASSIGN_OR_RETURN(GameFilter filter, GameFilter::Of(database, parameters));
  SUMITO_ASSIGN_OR_RETURN(const uint32_t limit, parameters.Limit());
  GameSearch search(database, std::move(filter), limit);
  const std::string cursor = parameters.Text("cursor");
  if (cursor.empty()) return search.Run(kNoEnd, 0);
  const std::vector<std::string_view> parts = Split(cursor, '-');
  const std::optional<uint64_t> job = ParseNumber<uint64_t>(parts.front());
  const std::optional<uint64_t> index = ParseNumber<uint64_t>(parts.back());
  if (parts.size() != 2 || !job || !index)
    return BadInput("cursor is {} but must be the `next` of an earlier page", Quote(cursor));
  return search.Run(*job, *index);
}

absl::StatusOr<Json> ShowGame(Database& database, uint64_t job, uint64_t number) {
  SUMITO_ASSIGN_OR_RETURN(const NumberedGame game, LoadNumberedGame(database, job, number));
  SUMITO_ASSIGN_OR_RETURN(const GameState state, Replay(game.variant, game.record));
  const Rules& rules = state.rules();
  Position position = state.start();
  Json positions = Json::array();
  Json moves = Json::array();
  positions.push_back(DrawPosition(rules, position));
  for (const Move move : state.moves()) {
    const int score = ScoreAt(game.record, moves.size());
    moves.push_back({{"move", rules.FormatMove(move, Notation::kAbaPro)},
                     {"score", score == kNoScore ? Json() : Json(score)},
                     {"steps", DrawMove(rules, position, move)}});
    rules.Play(position, move);
    positions.push_back(DrawPosition(rules, position));
  }
  Json shown = SummariseGame(game.job, number, game.record.outcome());
  shown["opening_plies"] = game.record.opening_plies();
  shown["board"] = DrawBoard(rules);
  shown["positions"] = std::move(positions);
  shown["moves"] = std::move(moves);
  return shown;
}

absl::StatusOr<std::string> ShowGameAsPgn(Database& database, uint64_t job, uint64_t number) {
  SUMITO_ASSIGN_OR_RETURN(const NumberedGame game, LoadNumberedGame(database, job, number));
  return StoredGameAsPgn(game.job, number - 1, game.record, {});
}

absl::StatusOr<Json> ListTrees(Database& database, const Parameters& parameters) {
  SUMITO_ASSIGN_OR_RETURN(const size_t first, parameters.Number<size_t>("cursor", 0));
  SUMITO_ASSIGN_OR_RETURN(const uint32_t limit, parameters.Limit());
  const std::vector<std::string> names = TreeNames(database);
  Json trees = Json::array();
  size_t next = first;
  for (; next < names.size() && trees.size() < limit; ++next) {
    const std::string& name = names[names.size() - 1 - next];
    SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database, FindTree(database, name)));
    trees.push_back({{"name", name},
                     {"job", job.status.id()},
                     {"game", job.status.spec().conditions().rules().game()},
                     {"engine", job.status.spec().engines(0).name()},
                     {"positions", job.status.units()}});
  }
  return Json{{"trees", std::move(trees)}, {"next", next < names.size() ? Json(next) : Json()}};
}

absl::StatusOr<Json> ShowTreePosition(Database& database, const Parameters& parameters) {
  SUMITO_ASSIGN_OR_RETURN(const StoredTree tree,
                          StoredTree::Open(database, parameters.Text("name")));
  const std::string line = parameters.Text("moves");
  v1::TreeRequest request;
  for (const std::string_view move : Words(line)) request.add_moves(std::string(move));
  SUMITO_ASSIGN_OR_RETURN(const v1::TreePosition found, tree.Show(request));
  SUMITO_ASSIGN_OR_RETURN(Position position, tree.variant().Parse(found.fen()));
  Json shown = ToJson(found);
  const Rules& rules = *tree.variant().rules;
  shown["board"] = DrawBoard(rules);
  shown["position"] = DrawPosition(rules, position);
  position.clock = 0;  // A tree knows no clock.
  for (int i = 0; i < found.moves_size(); ++i) {
    SUMITO_ASSIGN_OR_RETURN(const Move move, rules.ParseMove(position, found.moves(i).move()));
    shown["moves"][i]["steps"] = DrawMove(rules, position, move);
  }
  return shown;
}

}  // namespace sumito
