#include "coordinator/web/api/engines_api.h"

#include <cmath>
#include <ctime>
#include <map>
#include <set>

#include "coordinator/catalog/stored_ratings.h"
#include "coordinator/report/descriptions.h"
#include "coordinator/store/catalog_tables.h"

namespace sumito {
namespace {

// `players` can all be compared with each other. A version follows its parent if that is among
// them, and otherwise the last of them that was registered before it with the same parent, or like
// it with none.
void CompareVersions(const std::vector<v1::NamedEngine>& engines,
                     const std::map<std::string, v1::RatedPlayer*>& players) {
  // An engine with several names is rated under the first.
  std::map<std::string, std::string> first_names;
  std::map<std::string, std::string> rated_as;
  std::map<std::string, const v1::RatedPlayer*> last_child;
  for (const v1::NamedEngine& named : engines) {
    const std::string& name = named.engine().name();
    rated_as[name] = first_names.try_emplace(named.engine().identity(), name).first->second;
    const auto rated = players.find(name);
    if (rated == players.end()) continue;
    v1::RatedPlayer& player = *rated->second;
    player.set_version(rated_as.size());
    const auto parent =
        players.find(rated_as.contains(named.parent()) ? rated_as[named.parent()] : named.parent());
    const v1::RatedPlayer* sibling = std::exchange(last_child[named.parent()], &player);
    const v1::RatedPlayer* before = parent != players.end() ? parent->second : sibling;
    if (before == nullptr) continue;
    player.set_previous(before->name());
    player.set_change(player.elo() - before->elo());
    player.set_regression(-player.change() > std::hypot(player.elo95(), before->elo95()));
  }
}

}  // namespace

absl::StatusOr<Json> ListEnginePage(Database& database, const Parameters& parameters) {
  SUMITO_ASSIGN_OR_RETURN(size_t next, parameters.Number<size_t>("cursor", 0));
  SUMITO_ASSIGN_OR_RETURN(const uint32_t limit, parameters.Limit());
  const std::vector<v1::NamedEngine> all = AllEngines(database);
  Json engines = Json::array();
  for (; next < all.size() && engines.size() < limit; ++next)
    engines.push_back(DescribeEngine(all[all.size() - 1 - next]));
  return Json{{"engines", std::move(engines)}, {"next", next < all.size() ? Json(next) : Json()}};
}

absl::StatusOr<Json> ShowEngine(Database& database, const Parameters& parameters) {
  const std::string name = parameters.Text("name");
  const std::optional<v1::NamedEngine> named = FindEngine(database, name);
  if (!named)
    return Error(absl::StatusCode::kNotFound, "no engine is registered as {}", Quote(name));
  Json shown = DescribeEngine(*named);
  if (const std::string& sha256 = named->engine().built_in().weights(); !sha256.empty()) {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes, LoadFile(database, sha256));
    shown.update(DescribeWeights(bytes));
  }
  shown["ancestors"] = Json::array();
  std::set<std::string> seen = {name};
  for (std::string parent = named->parent(); !parent.empty() && seen.insert(parent).second;) {
    const std::optional<v1::NamedEngine> ancestor = FindEngine(database, parent);
    shown["ancestors"].push_back({{"name", parent}, {"registered", ancestor.has_value()}});
    parent = ancestor ? ancestor->parent() : "";
  }
  shown["children"] = Json::array();
  for (const v1::NamedEngine& other : AllEngines(database)) {
    if (other.parent() == name) shown["children"].push_back(other.engine().name());
  }
  return shown;
}

absl::StatusOr<Json> RateVersions(Database& database, bool pool) {
  v1::RatingsRequest request;
  request.set_pool(pool);
  SUMITO_ASSIGN_OR_RETURN(v1::RatingList ratings, RateStoredGames(database, request));
  std::map<std::pair<std::string, uint32_t>, std::map<std::string, v1::RatedPlayer*>> groups;
  for (v1::RatedPlayer& player : *ratings.mutable_players())
    groups[{player.pool(), player.group()}][player.name()] = &player;
  const std::vector<v1::NamedEngine> engines = AllEngines(database);
  for (const auto& [group, players] : groups) CompareVersions(engines, players);
  Json report = ToJson(ratings);
  report["time"] = std::time(nullptr);
  return report;
}

}  // namespace sumito
