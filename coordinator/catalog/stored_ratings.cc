#include "coordinator/catalog/stored_ratings.h"

#include <map>
#include <set>

#include "absl/container/flat_hash_set.h"
#include "coordinator/jobs/playing/pair_results.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/spec.h"
#include "coordinator/report/version1_jobs.h"
#include "coordinator/stats/pools.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/store/job_table.h"
#include "coordinator/store/scratch_status.h"
#include "core/games/games.h"
#include "core/random/random.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

// Gives each identity one name, which no other of the same game has: a registered one if it has
// any.
class PlayerNames {
 public:
  explicit PlayerNames(Database& database) {
    for (const v1::NamedEngine& named : AllEngines(database))
      registered_.try_emplace(named.engine().identity(), named.engine().name());
    for (const auto& [identity, name] : registered_) reserved_.insert(name);
  }

  const std::string& Of(const v1::Engine& engine, std::string_view game) {
    if (const auto found = registered_.find(engine.identity()); found != registered_.end())
      return found->second;
    const auto [entry, added] =
        given_.try_emplace(fmt::format("{} {}", game, engine.identity()), engine.name());
    std::string& name = entry->second;
    const auto take = [&] {
      return !reserved_.contains(name) &&
             revisions_
                 .try_emplace(fmt::format("{} {}", game, name), engine.built_in().search_revision())
                 .second;
    };
    if (!added || take()) return name;
    const auto holder = revisions_.find(fmt::format("{} {}", game, name));
    if (holder != revisions_.end() && holder->second != engine.built_in().search_revision() &&
        engine.has_built_in()) {
      name += fmt::format("@r{}", engine.built_in().search_revision());
      if (take()) return name;
    }
    return name += "@" + engine.identity().substr(0, 6);
  }

 private:
  std::map<std::string, std::string> registered_;
  std::set<std::string> reserved_;
  std::map<std::string, std::string> given_;
  std::map<std::string, uint32_t> revisions_;  // Of the engine that has each name.
};

class StoreRater {
 public:
  StoreRater(Database& database, bool pool) : database_(database), names_(database), pool_(pool) {}

  void AddJob(const v1::JobStatus& job, const Variant& variant) {
    const v1::JobSpec& spec = job.spec();
    const std::string key = pool_ ? std::string(variant.rules->name()) : PoolOf(spec, variant);
    ResultTable& table = pools_.try_emplace(key, variant.sides()).first->second;
    std::vector<uint64_t> identities;
    for (const v1::Engine& engine : spec.engines())
      identities.push_back(Fingerprint(engine.identity(), Fingerprint(key)));
    std::vector<std::optional<uint32_t>> players(identities.size());
    const auto player = [&](uint32_t engine) {
      std::optional<uint32_t>& known = players[engine];
      if (known) return *known;
      const v1::Engine& whole = spec.engines(static_cast<int>(engine));
      const std::string& name = names_.Of(whole, variant.rules->name());
      v1::Engine& kept = engines_[key][name];
      if (kept.identity().empty() ||
          (kept.lineage().parent_identity().empty() && whole.has_lineage()))
        kept = whole;
      known = table.Player(name);
      return *known;
    };
    const bool repeats = RepeatsGames(spec) || IsReproducible(spec);
    // The signatures are looked up together, so that their misses of the cache overlap.
    std::vector<RatedPair> pairs;
    const auto add_pairs = [&] {
      for (const RatedPair& pair : pairs) {
        if (repeats && !seen_.insert(pair.signature).second) {
          repeated_games_ += variant.sides();
        } else {
          AddPair([&](int side) { return pair.points[side]; }, player(pair.a), player(pair.b),
                  table);
        }
      }
      pairs.clear();
    };
    seen_.reserve(seen_.size() + job.units());
    ScanOutcomes(database_, job.id(), 0, job.units(),
                 [&](uint64_t unit, std::span<const BriefOutcome> games) {
                   if (unit >= job.units()) return false;
                   RatedPair pair = {games[0].engines[0], games[0].engines[1]};
                   if (identities[pair.a] == identities[pair.b]) return true;
                   for (size_t side = 0; side < games.size(); ++side) {
                     const BriefOutcome& game = games[side];
                     pair.points[side] = game.points[side];
                     pair.signature += Mix(Mix(game.fingerprint, identities[game.engines[0]]),
                                           identities[game.engines[1]]);
                   }
                   seen_.prefetch(pair.signature);
                   pairs.push_back(pair);
                   if (pairs.size() == 32) add_pairs();
                   return true;
                 });
    add_pairs();
  }

  Pools& pools() { return pools_; }
  const v1::Engine& EngineOf(const std::string& pool, const std::string& player) const {
    return engines_.at(pool).at(player);
  }
  uint64_t repeated_games() const { return repeated_games_; }

 private:
  struct RatedPair {
    uint32_t a;
    uint32_t b;
    std::array<uint32_t, kMaxSeats> points{};
    uint64_t signature = 0;
  };

  Database& database_;
  PlayerNames names_;
  bool pool_;
  Pools pools_;
  std::map<std::string, std::map<std::string, v1::Engine>> engines_;  // By pool and player.
  absl::flat_hash_set<uint64_t> seen_;
  uint64_t repeated_games_ = 0;
};

absl::StatusOr<StoredRatings> RateStore(Database& database, const v1::RatingsRequest& request,
                                        bool keep_covariance) {
  SUMITO_ASSIGN_OR_RETURN(const Rules* wanted,
                          request.game().empty() ? nullptr : FindGame(request.game()));
  const std::vector<uint64_t> ids = AllJobIds(database);
  std::map<uint64_t, std::string_view> left_out;  // With what is wrong with each.
  std::optional<StoreRater> rater;
  ScratchStatus scratch;
  // Damage to games shows only once some have been counted, so the rest are then counted again.
  for (bool again = true; std::exchange(again, false);) {
    rater.emplace(database, request.pool());
    SUMITO_RETURN_IF_ERROR(database.error());
    for (const uint64_t id : ids) {
      if (left_out.contains(id)) continue;
      const auto is_damaged = [&] {
        return database.TakeDamage() &&
               left_out.emplace(id, "is damaged; see `sumito verify`").second;
      };
      v1::JobStatus& job = scratch.Next();
      LoadJobStatus(database, id, job);
      if (is_damaged()) continue;
      SUMITO_RETURN_IF_ERROR(database.error());
      UpgradeJob(job);
      SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(job.spec().conditions().rules()));
      if (!IsRated(job.spec()) || (wanted != nullptr && variant.rules != wanted)) continue;
      if (job.suspect()) {
        left_out.emplace(id, "has games from a faulty worker");
      } else {
        rater->AddJob(job, variant);
        again = is_damaged() || again;
      }
    }
  }
  StoredRatings stored;
  std::map<std::string, Ratings> fits;
  const RatingOptions options = {request.first_move_advantage(), request.anchor(),
                                 request.anchor_elo(), keep_covariance};
  SUMITO_ASSIGN_OR_RETURN(stored.list, RatePools(rater->pools(), options, &fits));
  for (auto& [name, ratings] : fits) {
    StoredRatings::Pool& pool = stored.pools[name];
    pool.results = std::move(rater->pools().at(name));
    pool.ratings = std::move(ratings);
    for (const Rating& player : pool.ratings.players) {
      const v1::Engine& engine = rater->EngineOf(name, player.name);
      pool.identities.push_back(engine.identity());
      stored.engines.try_emplace(engine.identity(), engine);
    }
  }
  for (const auto& [id, fault] : left_out)
    stored.list.add_notes(fmt::format("left out job {}, which {}", id, fault));
  if (rater->repeated_games() > 0) {
    stored.list.add_notes(fmt::format("left out {} games that repeat earlier ones move for move",
                                      rater->repeated_games()));
  }
  return stored;
}

}  // namespace

std::string PoolOf(const v1::JobSpec& spec, const Variant& variant) {
  return variant.Describe() + ", " + DescribeLimit(spec.conditions().limit());
}

absl::StatusOr<StoredRatings> RateStoredPools(Database& database,
                                              const v1::RatingsRequest& request) {
  return RateStore(database, request, /*keep_covariance=*/true);
}

absl::StatusOr<v1::RatingList> RateStoredGames(Database& database,
                                               const v1::RatingsRequest& request) {
  SUMITO_ASSIGN_OR_RETURN(StoredRatings stored,
                          RateStore(database, request, /*keep_covariance=*/false));
  return std::move(stored.list);
}

}  // namespace sumito
