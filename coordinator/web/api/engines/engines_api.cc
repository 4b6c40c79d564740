#include "coordinator/web/api/engines/engines_api.h"
#include <fmt/ranges.h>

#include <fmt/format.h>

#include <map>
#include <ranges>
#include <set>

#include "coordinator/catalog/engine_catalog.h"
#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/catalog/lineage.h"
#include "coordinator/report/descriptions.h"
#include "coordinator/store/build_table.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/web/api/jobs/jobs_api.h"
#include "coordinator/web/api/listing.h"

namespace sumito {
namespace {

using EngineRow = const v1::NamedEngine*;

const Orders<EngineRow>& EngineOrders() {
  const auto by = [](std::string (*text)(EngineRow)) {
    return [text](EngineRow a, EngineRow b) { return IsNameBefore(text(a), text(b)); };
  };
  static const Orders<EngineRow> kOrders = {
      {"name", by([](EngineRow row) { return row->engine().name(); })},
      {"kind", by([](EngineRow row) { return KindOfEngine(row->engine()); })},
      {"game", by([](EngineRow row) { return GameOf(*row); })},
      {"family", by([](EngineRow row) { return row->engine().lineage().family(); })},
      // The rows point into a list that is in the order of registration.
      {"created", std::less<EngineRow>()}};
  return kOrders;
}

std::string SearchedText(const v1::NamedEngine& named) {
  const v1::Engine& engine = named.engine();
  const v1::Commit& commit = engine.lineage().commit();
  return Lower(fmt::format("{}\n{}\n{}\n{}", engine.name(), fmt::join(named.aliases(), "\n"),
                           commit.subject(), commit.hash()));
}

Json OtherNames(const std::vector<v1::NamedEngine>& all, const v1::Engine& engine) {
  Json names = Json::array();
  for (const v1::NamedEngine& other : all) {
    if (other.engine().identity() == engine.identity() && other.engine().name() != engine.name())
      names.push_back(other.engine().name());
  }
  return names;
}

// The fit is the job that made the engine or, for a training run, one of its steps.
Json DataOfEngine(Database& database, const v1::NamedEngine& named) {
  const std::string& weights = named.engine().built_in().weights();
  if (named.job() == 0 || weights.empty()) return Json::array();
  std::vector<uint64_t> ids = ChildIds(database, named.job());
  ids.insert(ids.begin(), named.job());
  for (const uint64_t id : ids) {
    const absl::StatusOr<StoredJob> job = LoadJob(database, id);
    if (job.ok() && job->status.spec().has_fit() &&
        job->status.product().built_in().weights() == weights)
      return DescribeFitData(job->status.spec());
  }
  return Json::array();
}

Json DescribeWithBuilds(Database& database, v1::NamedEngine named) {
  if (!named.engine().external().has_source()) return DescribeEngine(named);
  for (v1::Build& build : BuildsOf(database, named.engine().external().source()))
    *named.add_builds() = std::move(build);
  Json described = DescribeEngine(named);
  described.emplace("builds", Json::array());
  return described;
}

void AddRelatives(const std::vector<v1::NamedEngine>& all, const v1::NamedEngine& named,
                  Json& shown) {
  std::map<std::string, EngineRow> by_name;
  for (const v1::NamedEngine& each : all) by_name[each.engine().name()] = &each;
  shown["ancestors"] = Json::array();
  std::set<std::string> seen = {named.engine().name()};
  for (std::string parent = named.parent(); !parent.empty() && seen.insert(parent).second;) {
    const bool registered = by_name.contains(parent);
    shown["ancestors"].push_back({{"name", parent}, {"registered", registered}});
    parent = registered ? by_name[parent]->parent() : "";
  }
  shown["children"] = Json::array();
  for (const v1::NamedEngine& other : all) {
    if (other.parent() == named.engine().name()) shown["children"].push_back(other.engine().name());
  }
  shown["other_names"] = OtherNames(all, named.engine());
}

}  // namespace

absl::StatusOr<Json> ListEnginePage(Database& database, const Parameters& parameters) {
  const std::vector<v1::NamedEngine> all = AllEnginesWithLineage(database);
  const SearchWords words(parameters);
  const AllowedValues kinds(parameters, "kind");
  const AllowedValues games(parameters, "game");
  const std::string family(Trim(parameters.Text("family")));
  std::vector<EngineRow> rows;
  for (const v1::NamedEngine& named : std::views::reverse(all)) {
    if (words.AreIn(SearchedText(named)) && kinds.Allow(KindOfEngine(named.engine())) &&
        games.Allow(GameOf(named)) &&
        (family.empty() || EqualsIgnoreCase(family, named.engine().lineage().family()))) {
      rows.push_back(&named);
    }
  }
  SUMITO_RETURN_IF_ERROR(SortRows(parameters, EngineOrders(), rows));
  SUMITO_ASSIGN_OR_RETURN(const PageRange page, PageRange::Of(parameters, rows.size()));
  Json engines = Json::array();
  for (size_t i = page.first; i < page.end; ++i)
    engines.emplace_back(DescribeEngine(*rows[i]))["other_names"] =
        OtherNames(all, rows[i]->engine());
  return page.With("engines", std::move(engines));
}

absl::StatusOr<v1::NamedEngine> FindEngineLoosely(Database& database, const std::string& name) {
  if (std::optional<v1::NamedEngine> named = FindEngineWithLineage(database, name))
    return *std::move(named);
  std::vector<std::string> known;
  for (const v1::NamedEngine& each : AllEnginesWithLineage(database))
    known.push_back(each.engine().name());
  if (auto named = FindEngineWithLineage(database, NameMeantBy(name, known).value_or(name)))
    return *std::move(named);
  const std::vector<std::string> similar = SimilarNames(name, known);
  return Error(absl::StatusCode::kNotFound, "no engine is registered as {}{}", Quote(name),
               similar.empty() ? "" : "; similar names are " + Join(similar, ", "));
}

absl::StatusOr<Json> ShowBuilds(Database& database, uint64_t job) {
  SUMITO_ASSIGN_OR_RETURN(const StoredJob stored, LoadJob(database, job));
  Json engines = Json::array();
  for (const v1::Engine& engine : stored.status.spec().engines()) {
    if (engine.external().has_source())
      engines.push_back(DescribeWithBuilds(database, Unregistered(engine)));
  }
  return Json{{"engines", std::move(engines)}};
}

absl::StatusOr<Json> ShowEngine(Database& database, const Parameters& parameters) {
  SUMITO_ASSIGN_OR_RETURN(const v1::NamedEngine named,
                          FindEngineLoosely(database, parameters.Text("name")));
  Json shown = DescribeWithBuilds(database, named);
  if (const std::string& sha256 = named.engine().built_in().weights(); !sha256.empty()) {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes, LoadFile(database, sha256));
    shown.update(DescribeWeights(bytes));
  }
  AddRelatives(AllEnginesWithLineage(database), named, shown);
  shown["data"] = DataOfEngine(database, named);
  return shown;
}

}  // namespace sumito
