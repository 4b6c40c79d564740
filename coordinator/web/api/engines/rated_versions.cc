#include "coordinator/web/api/engines/rated_versions.h"

#include <algorithm>
#include <ctime>
#include <map>
#include <tuple>
#include <vector>

#include "coordinator/catalog/engine_catalog.h"
#include "coordinator/catalog/lineage.h"
#include "coordinator/report/commits.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

// Which version came from which. Nothing here depends on what has been rated.
class VersionTree {
 public:
  struct Version {
    v1::Lineage lineage;
    size_t number = 0;  // From 1, if it is registered.
    size_t order = 0;   // Among all versions, oldest first.
    int64_t made_unix = 0;
    std::vector<std::string> names;
    // These two are identities. A built-in base is no version, so what is made from it is also
    // compared with the last that was.
    std::string parent;
    std::string sibling;
  };

  VersionTree(ControlPlane& control, const std::vector<v1::NamedEngine>& registered,
              const std::map<std::string, v1::Engine>& rated) {
    std::map<std::string, std::string> last_of_base;
    for (size_t i = 0; i < registered.size(); ++i) {
      const v1::NamedEngine& named = registered[i];
      const v1::Engine& engine = named.engine();
      Version& version = versions_[engine.identity()];
      version.names.push_back(engine.name());
      version.names.insert(version.names.end(), named.aliases().begin(), named.aliases().end());
      if (version.number != 0) continue;
      version.number = i + 1;
      version.lineage = engine.lineage();
      version.made_unix = named.created_unix();
      if (MayBeBuiltIn(named.parent())) {
        version.parent = IdentityOfBase(control, named.parent(), engine.built_in().game());
        version.sibling = std::exchange(last_of_base[version.parent], engine.identity());
      } else {
        version.parent = engine.lineage().parent_identity();
      }
    }
    // A program with a family is a version even without a name, unless it is under a handicap.
    for (const auto& [identity, engine] : rated) {
      if (engine.has_external() && !engine.lineage().family().empty() && !IsSet(engine.limit()))
        versions_.try_emplace(identity, Version{.lineage = engine.lineage(),
                                                .parent = engine.lineage().parent_identity()});
    }
    PutInOrder();
  }

  const Version* Find(const std::string& identity) const {
    const auto found = versions_.find(identity);
    return found != versions_.end() ? &found->second : nullptr;
  }

  // The first that is `wanted`, following `link` from a version. Empty if there is none.
  std::string Nearest(const std::string& identity, std::string Version::* link,
                      absl::FunctionRef<bool(const std::string&)> wanted) const {
    const Version* version = Find(identity);
    for (size_t steps = 0; version != nullptr && steps < versions_.size(); ++steps) {
      const std::string& next = version->*link;
      if (next == identity) break;
      if (wanted(next)) return next;
      version = Find(next);
    }
    return "";
  }

 private:
  // By the time of the commit, or else of registration. A rebase gives many commits one time, so a
  // parent then goes before its child.
  void PutInOrder() {
    std::map<const Version*, size_t> depths = {{nullptr, 0}};
    std::vector<std::tuple<int64_t, size_t, size_t, Version*>> keys;
    for (auto& [identity, version] : versions_) {
      std::vector<const Version*> line = {&version};
      while (depths.emplace(line.back(), 0).second) line.push_back(Find(line.back()->parent));
      for (size_t i = line.size() - 1; i > 0; --i) depths[line[i - 1]] = depths[line[i]] + 1;
      const v1::Lineage& lineage = version.lineage;
      keys.emplace_back(
          lineage.has_commit() ? lineage.commit().committed_unix() : version.made_unix,
          depths[&version], version.number, &version);
    }
    std::ranges::sort(keys);
    for (size_t order = 0; order < keys.size(); ++order)
      std::get<Version*>(keys[order])->order = order;
  }

  const std::string& IdentityOfBase(ControlPlane& control, const std::string& name,
                                    const std::string& game) {
    const auto [entry, added] = bases_.try_emplace({name, game});
    if (!added) return entry->second;
    v1::AddEngineRequest request;
    request.set_game(game);
    request.mutable_engine()->set_name(name);
    return entry->second =
               control.ResolveEngine(request).value_or(v1::NamedEngine()).engine().identity();
  }

  std::map<std::string, Version> versions_;
  std::map<std::pair<std::string, std::string>, std::string> bases_;
};

// Adds to the JSON of one pool's players, which begins at `player`.
void CompareVersions(const VersionTree& tree, const StoredRatings::Pool& pool,
                     Json::iterator& player) {
  const std::vector<Rating>& ratings = pool.ratings.players;
  std::map<std::string, size_t> places;
  for (size_t place = 0; place < ratings.size(); ++place) places[pool.identities[place]] = place;
  for (size_t place = 0; place < ratings.size(); ++place, ++player) {
    const std::string& identity = pool.identities[place];
    (*player)["identity"] = identity;
    const VersionTree::Version* version = tree.Find(identity);
    if (version == nullptr) continue;
    if (version->number != 0) (*player)["version"] = version->number;
    if (version->names.size() > 1)
      (*player)["other_names"] = std::vector(version->names.begin() + 1, version->names.end());
    player->update({{"family", version->lineage.family()}, {"order", version->order}});
    if (version->lineage.has_commit())
      (*player)["commit"] = DescribeCommit(version->lineage.commit());
    const auto is_comparable = [&](const std::string& other) {
      return places.contains(other) && ratings[places[other]].group == ratings[place].group;
    };
    for (const auto link : {&VersionTree::Version::parent, &VersionTree::Version::sibling}) {
      const std::string earlier = tree.Nearest(identity, link, is_comparable);
      if (earlier.empty()) continue;
      const Rating& before = ratings[places[earlier]];
      const double change = ratings[place].elo - before.elo;
      const double margin = pool.ratings.Lead95(place, places[earlier]);
      const bool fell = -change > margin;
      if (player->contains("previous") && !fell) continue;
      player->update({{"previous", before.name},
                      {"change", change},
                      {"change95", margin},
                      {"regression", fell}});
      if (fell) break;
    }
  }
}

}  // namespace

absl::StatusOr<RatedVersions> RateVersions(ControlPlane& control, bool pool) {
  v1::RatingsRequest request;
  request.set_pool(pool);
  std::vector<v1::NamedEngine> registered;
  SUMITO_ASSIGN_OR_RETURN(
      StoredRatings stored, control.Reading<StoredRatings>([&](Database& database) {
        absl::StatusOr<StoredRatings> rated = RateStoredPools(database, request);
        registered = AllEnginesWithLineage(database);
        return rated;
      }));
  const VersionTree tree(control, registered, stored.engines);
  Json report = ToJson(stored.list);
  Json& players = report["players"];
  for (auto player = players.begin(); player != players.end();)
    CompareVersions(tree, stored.pools.at((*player)["pool"].get<std::string>()), player);
  report["time"] = std::time(nullptr);
  return RatedVersions{std::move(stored), DumpJson(report)};
}

}  // namespace sumito
