#include "coordinator/web/api/games/game_filter.h"

#include <algorithm>
#include <set>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/catalog/lineage.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/web/api/listing.h"
#include "eval/records/records.h"

namespace sumito {
namespace {

absl::StatusOr<std::optional<v1::Termination>> ParseEnding(const std::string& text) {
  if (text.empty()) return std::nullopt;
  std::vector<std::string> endings;
  for (int i = 0; i < v1::Termination_ARRAYSIZE; ++i) {
    const auto termination = static_cast<v1::Termination>(i);
    if (endings.emplace_back(TerminationName(termination)) == text) return termination;
  }
  return BadInput("ending is {} but must be one of: {}", Quote(text), Join(endings, ", "));
}

// For whoever holds all of `own`. A win that is shared with another engine is a draw.
std::string_view ResultFor(Winners own, const BriefOutcome& game) {
  Winners winners = 0;
  for (int side = 0; side < game.sides; ++side) winners |= game.points[side] > 0 ? 1 << side : 0;
  if ((winners & own) == 0) return "loss";
  return (winners & ~own) == 0 && winners != AllSides(game.sides) ? "win" : "draw";
}

}  // namespace

bool GameFilter::Player::Is(const IndexedJob::Engine& engine) const {
  return identity.empty() ? name.empty() || engine.name == name
                          : engine.identity.starts_with(identity);
}

GameFilter::Player GameFilter::FindPlayer(Database& database, const IndexedJobs& jobs,
                                          const std::string& name, const std::string& identity) {
  if (Trim(name).empty() || !identity.empty()) return {.identity = identity};
  if (const auto named = FindEngineWithLineage(database, name))
    return {name, named->engine().identity()};
  std::set<std::string> names;
  for (const auto& job : jobs) {
    for (const IndexedJob::Engine& engine : job->engines) {
      if (engine.name == name) return {name};
      names.insert(engine.name);
    }
  }
  for (const v1::NamedEngine& named : AllEngines(database)) names.insert(named.engine().name());
  const std::vector<std::string> known(names.begin(), names.end());
  if (const std::optional<std::string> meant = NameMeantBy(name, known))
    return FindPlayer(database, jobs, *meant, "");
  unknown_names_.push_back({{"name", name}, {"similar", SimilarNames(name, known)}});
  return {name};
}

absl::StatusOr<GameFilter> GameFilter::Of(Database& database, const IndexedJobs& jobs,
                                          const Parameters& parameters) {
  GameFilter filter;
  SUMITO_ASSIGN_OR_RETURN(filter.job_, parameters.Number<uint64_t>("job", 0));
  if (filter.job_ != 0) SUMITO_RETURN_IF_ERROR(LoadJob(database, filter.job_).status());
  if (IsPruned(database, filter.job_)) return GamesWerePruned(filter.job_);
  filter.pool_ = parameters.Text("pool");
  filter.engine_ =
      filter.FindPlayer(database, jobs, parameters.Text("engine"), parameters.Text("identity"));
  filter.opponent_ = filter.FindPlayer(database, jobs, parameters.Text("opponent"),
                                       parameters.Text("opponent_identity"));
  const std::string& result = filter.result_ = parameters.Text("result");
  if (!result.empty() && result != "win" && result != "draw" && result != "loss")
    return BadInput("result is {} but must be win, draw or loss", Quote(result));
  SUMITO_ASSIGN_OR_RETURN(filter.ending_, ParseEnding(parameters.Text("ending")));
  SUMITO_ASSIGN_OR_RETURN(filter.side_, parameters.Number("side", -1));
  if (filter.side_ >= kMaxSeats)
    return BadInput("side is {} but must be from 0 to {}", filter.side_, kMaxSeats - 1);
  SUMITO_ASSIGN_OR_RETURN(filter.min_plies_, parameters.Number<uint32_t>("min_plies", 0));
  SUMITO_ASSIGN_OR_RETURN(filter.max_plies_, parameters.Number<uint32_t>("max_plies", 0));
  return filter;
}

bool GameFilter::MayWantSome(const IndexedJob& job) const {
  const auto plays = [&](const Player& player) {
    return std::ranges::any_of(job.engines, [&](const auto& engine) { return player.Is(engine); });
  };
  // A pool that is only a game's name joins all of that game's.
  const bool in_pool =
      pool_.empty() || pool_ == job.pool || (pool_ == job.game && !job.pool.empty());
  return job.games_in_unit > 0 && (job_ == 0 || job_ == job.id || job_ == job.parent) && in_pool &&
         plays(engine_) && plays(opponent_);
}

bool GameFilter::WantsAll(const IndexedJob& job) const {
  return result_.empty() && !ending_ && side_ < 0 && min_plies_ == 0 && max_plies_ == 0 &&
         opponent_.is_any() && (engine_.is_any() || job.engines.size() <= 2);
}

bool GameFilter::Wants(const IndexedJob& job, const BriefOutcome& game) const {
  if (ending_ && game.termination != *ending_) return false;
  Winners own = 0;
  Winners opposed = 0;
  for (int side = 0; side < game.sides && game.engines[side] < job.engines.size(); ++side) {
    const IndexedJob::Engine& engine = job.engines[game.engines[side]];
    if (side_ >= 0 ? side == side_ && engine_.Is(engine)
                   : (engine_.is_any() ? side == 0 : engine_.Is(engine))) {
      own |= 1 << side;
    } else if (opponent_.Is(engine)) {
      opposed |= 1 << side;
    }
  }
  if (own == 0 || (opposed == 0 && !opponent_.is_any())) return false;
  if (!result_.empty() && result_ != ResultFor(own, game)) return false;
  if (min_plies_ == 0 && max_plies_ == 0) return true;
  v1::Outcome whole;
  whole.ParseFromArray(game.serialized.data(), static_cast<int>(game.serialized.size()));
  return whole.plies() >= min_plies_ && (max_plies_ == 0 || whole.plies() <= max_plies_);
}

}  // namespace sumito
