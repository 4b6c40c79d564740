#include "coordinator/web/api/engines/compare_api.h"

#include <algorithm>
#include <array>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/report/descriptions.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/web/api/engines/engines_api.h"
#include "coordinator/web/api/jobs/jobs_api.h"

namespace sumito {
namespace {

// A name that is not registered, such as `material`, is another engine in each game. The one that
// is meant is rated beside `other`, if any is.
absl::StatusOr<v1::NamedEngine> FindCompared(Database& database, const StoredRatings& stored,
                                             const std::string& name, const std::string& other) {
  absl::StatusOr<v1::NamedEngine> found = FindEngineLoosely(database, name);
  if (found.ok() && found->engine().name() == name) return found;
  const auto registered = FindEngine(database, other);
  for (const auto& [pool_name, pool] : stored.pools) {
    const std::vector<Rating>& players = pool.ratings.players;
    const auto player = std::ranges::find(players, Trim(name), &Rating::name);
    if (player == players.end()) continue;
    found = Unregistered(stored.engines.at(pool.identities[player - players.begin()]));
    found->mutable_engine()->set_name(player->name);
    if (registered ? std::ranges::count(pool.identities, registered->engine().identity()) > 0
                   : std::ranges::count(players, Trim(other), &Rating::name) > 0) {
      break;
    }
  }
  return found;
}

using EnginePair = std::array<v1::NamedEngine, 2>;

absl::StatusOr<EnginePair> FindPair(Database& database, const StoredRatings& stored,
                                    const Parameters& parameters) {
  SUMITO_ASSIGN_OR_RETURN(const uint64_t id, parameters.Number<uint64_t>("job", 0));
  if (id != 0) {
    SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database, id));
    const auto& engines = job.status.spec().engines();
    if (engines.size() != 2) return BadInput("job {} does not have two engines", id);
    return EnginePair{Unregistered(engines[0]), Unregistered(engines[1])};
  }
  EnginePair pair;
  SUMITO_ASSIGN_OR_RETURN(
      pair[0], FindCompared(database, stored, parameters.Text("a"), parameters.Text("b")));
  SUMITO_ASSIGN_OR_RETURN(
      pair[1], FindCompared(database, stored, parameters.Text("b"), parameters.Text("a")));
  return pair;
}

// The lead of `a` over `b`, with its margin, and `bound` if the games leave one end open.
Json DescribeLead(const Ratings& ratings, size_t a, size_t b) {
  const Rating& first = ratings.players[a];
  const Rating& second = ratings.players[b];
  Json lead = {{"elo", first.elo - second.elo}, {"elo95", ratings.Lead95(a, b)}};
  if (first.bound != second.bound) {
    const bool at_least =
        first.bound == Rating::Bound::kAtLeast || second.bound == Rating::Bound::kAtMost;
    lead["bound"] = at_least ? "lower" : "upper";
  }
  return lead;
}

// Null if they never met.
absl::StatusOr<Json> HeadToHead(const ResultTable& results, const std::string& a,
                                const std::string& b) {
  const ResultTable both = results.Between(a, b);
  if (both.meetings().empty()) return Json();
  SUMITO_ASSIGN_OR_RETURN(const Ratings fit, FitRatings(both, {.keep_covariance = true}));
  const size_t place = fit.players[0].name == a ? 0 : 1;
  Json met = DescribeLead(fit, place, 1 - place);
  met.update({{"games", fit.players[place].games}, {"points", fit.players[place].points}});
  return met;
}

}  // namespace

absl::StatusOr<Json> CompareEngines(Database& database, const StoredRatings& stored,
                                    const Parameters& parameters) {
  SUMITO_ASSIGN_OR_RETURN(const EnginePair pair, FindPair(database, stored, parameters));
  const auto& [a, b] = pair;
  Json pools = Json::array();
  for (const auto& [name, pool] : stored.pools) {
    const auto place_of = [&pool](const v1::NamedEngine& named) -> size_t {
      return std::ranges::find(pool.identities, named.engine().identity()) -
             pool.identities.begin();
    };
    const size_t first = place_of(a);
    const size_t second = place_of(b);
    const std::vector<Rating>& players = pool.ratings.players;
    if (first == second || std::max(first, second) == players.size() ||
        players[first].group != players[second].group)
      continue;
    SUMITO_ASSIGN_OR_RETURN(Json met,
                            HeadToHead(pool.results, players[first].name, players[second].name));
    pools.push_back({{"pool", name},
                     {"difference", DescribeLead(pool.ratings, first, second)},
                     {"head_to_head", std::move(met)}});
  }
  return Json{{"a", DescribeEngine(a)}, {"b", DescribeEngine(b)}, {"pools", std::move(pools)}};
}

}  // namespace sumito
