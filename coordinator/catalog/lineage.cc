#include "coordinator/catalog/lineage.h"

#include <algorithm>
#include <map>

#include "coordinator/store/catalog_tables.h"
#include "core/text/strings.h"
#include "eval/engines/sources.h"

namespace sumito {
namespace {

// Parents are names, and so could form a ring.
constexpr int kMaxGenerations = 1000;

using FindNamed = absl::FunctionRef<const v1::NamedEngine*(const std::string&)>;

// `train` calls its versions NAME-g1, NAME-g2 and so on.
std::string FamilyFoundedBy(const v1::NamedEngine& first) {
  const std::string& name = first.engine().name();
  const size_t suffix = name.rfind("-g");
  const bool numbered = first.job() != 0 && suffix != std::string::npos &&
                        ParseNumber<uint32_t>(name.substr(suffix + 2)).has_value();
  return numbered ? name.substr(0, suffix) : name;
}

void FillLineage(v1::NamedEngine& named, FindNamed find) {
  v1::Lineage& lineage = *named.mutable_engine()->mutable_lineage();
  const v1::NamedEngine* parent = find(named.parent());
  if (parent != nullptr || named.parent() != lineage.parent())
    lineage.set_parent_identity(parent != nullptr ? parent->engine().identity() : "");
  lineage.set_parent(named.parent());
  const v1::NamedEngine* oldest = &named;
  for (int generation = 0; generation < kMaxGenerations && parent != nullptr &&
                           oldest->engine().lineage().family().empty();
       ++generation) {
    oldest = std::exchange(parent, find(parent->parent()));
  }
  const std::string family = oldest->engine().lineage().family();
  lineage.set_family(family.empty() ? FamilyFoundedBy(*oldest) : family);
}

using ByCommit = std::map<uint64_t, v1::Engine>;

void NoteCommit(const v1::Engine& engine, ByCommit& engines) {
  const v1::Commit& commit = engine.lineage().commit();
  if (!commit.hash().empty() && !commit.modified())
    engines.try_emplace(CommitNumber(commit.hash()), engine);
}

const v1::Engine* NearestAncestor(const v1::EngineRequest& request, const ByCommit& engines) {
  for (const uint64_t ancestor : request.ancestors()) {
    if (const auto found = engines.find(ancestor); found != engines.end()) return &found->second;
  }
  return nullptr;
}

}  // namespace

std::optional<v1::NamedEngine> FindEngineWithLineage(Database& database, const std::string& name) {
  const std::map<std::string, std::string> aliases = AllAliases(database);
  const auto aliased = aliases.find(name);
  std::optional<v1::NamedEngine> named =
      FindEngine(database, aliased != aliases.end() ? aliased->second : name);
  if (!named) return named;
  std::map<std::string, std::optional<v1::NamedEngine>> ancestors;
  FillLineage(*named, [&](const std::string& wanted) {
    const auto& found = ancestors.try_emplace(wanted, FindEngine(database, wanted)).first->second;
    database.TakeDamage();  // An ancestor's is no reason to refuse this one.
    return found ? &*found : nullptr;
  });
  for (const auto& [alias, target] : aliases) {
    if (target == named->engine().name()) named->add_aliases(alias);
  }
  return named;
}

std::vector<v1::NamedEngine> AllEnginesWithLineage(Database& database) {
  std::vector<v1::NamedEngine> engines = AllEngines(database);
  std::map<std::string, v1::NamedEngine*> by_name;
  for (v1::NamedEngine& named : engines) by_name[named.engine().name()] = &named;
  const auto find = [&](const std::string& name) {
    const auto found = by_name.find(name);
    return found != by_name.end() ? found->second : nullptr;
  };
  for (v1::NamedEngine& named : engines) FillLineage(named, find);
  for (const auto& [alias, target] : AllAliases(database)) {
    if (v1::NamedEngine* named = find(target)) named->add_aliases(alias);
  }
  return engines;
}

void LinkParents(Database& database,
                 const google::protobuf::RepeatedPtrField<v1::EngineRequest>& requests,
                 google::protobuf::RepeatedPtrField<v1::Engine>& engines) {
  ByCommit in_job;
  ByCommit registered;
  for (const v1::Engine& engine : engines) NoteCommit(engine, in_job);
  if (!in_job.empty() || std::ranges::any_of(requests, &v1::EngineRequest::ancestors_size)) {
    for (const v1::NamedEngine& named : AllEngines(database))
      NoteCommit(named.engine(), registered);
    database.TakeDamage();
  }
  for (int i = 0; i < engines.size(); ++i) {
    if (!engines[i].has_lineage()) continue;
    v1::Lineage& lineage = *engines[i].mutable_lineage();
    const v1::Engine* parent = nullptr;
    if (std::ranges::count(requests[i].overrides(), "parent", &v1::Setting::name) == 0) {
      parent = NearestAncestor(requests[i], in_job);
      if (parent == nullptr) parent = NearestAncestor(requests[i], registered);
    }
    // The parent may be in this job with overrides, as its child is.
    for (int other = 0; parent == nullptr && other < engines.size(); ++other) {
      if (other != i && !lineage.parent().empty() &&
          (requests[other].name() == lineage.parent() || engines[other].name() == lineage.parent()))
        parent = &engines[other];
    }
    if (parent == nullptr || parent->identity() == engines[i].identity()) continue;
    lineage.set_parent(parent->name());
    lineage.set_parent_identity(parent->identity());
  }
}

}  // namespace sumito
