#include "coordinator/web/api/engines_api.h"

#include <cmath>
#include <ctime>
#include <map>
#include <set>

#include "coordinator/catalog/descriptions.h"
#include "coordinator/catalog/stored_ratings.h"
#include "coordinator/store/catalog_tables.h"

namespace sumito {
namespace {

// `players` can all be compared with each other. A version follows its parent if that is among
// them, and otherwise the last of them that was registered before it with the same parent, or like
// it with none.
void CompareVersions(const std::vector<v1::NamedEngine>& engines,
                     const std::map<std::string, Json*>& players) {
  // An engine with several names is rated under the first.
  std::map<std::string, std::string> first_names;
  std::map<std::string, std::string> rated_as;
  std::map<std::string, const Json*> last_child;
  for (const v1::NamedEngine& named : engines) {
    const std::string& name = named.engine().name();
    rated_as[name] = first_names.try_emplace(named.engine().identity(), name).first->second;
    const auto rated = players.find(name);
    if (rated == players.end()) continue;
    Json& player = *rated->second;
    player["version"] = rated_as.size();
    const auto parent =
        players.find(rated_as.contains(named.parent()) ? rated_as[named.parent()] : named.parent());
    const Json* sibling = std::exchange(last_child[named.parent()], &player);
    const Json* before = parent != players.end() ? parent->second : sibling;
    if (before == nullptr) continue;
    const double change = player.value("elo", 0.0) - before->value("elo", 0.0);
    player["previous"] = before->at("name");
    player["change"] = change;
    player["regression"] =
        -change > std::hypot(player.value("elo95", 0.0), before->value("elo95", 0.0));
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
  SUMITO_ASSIGN_OR_RETURN(Json report, RateStoredGames(database, request));
  report["time"] = std::time(nullptr);
  std::map<std::pair<std::string, int>, std::map<std::string, Json*>> groups;
  for (Json& player : report["players"])
    groups[{player.value("pool", ""), player.value("group", 0)}][player.value("name", "")] =
        &player;
  const std::vector<v1::NamedEngine> engines = AllEngines(database);
  for (const auto& [group, players] : groups) CompareVersions(engines, players);
  return report;
}

}  // namespace sumito
