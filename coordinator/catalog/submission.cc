#include "coordinator/catalog/submission.h"

#include <ctime>
#include <set>

#include "coordinator/catalog/engine_catalog.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/job_kinds.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/store/tree_table.h"
#include "core/text/strings.h"
#include "eval/models/weights.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

absl::Status ResolveEngines(EngineCatalog& catalog, const v1::SubmitRequest& request,
                            const Rules& rules, v1::JobSpec& spec) {
  if (request.engines_size() > kMaxJobEngines)
    return BadInput("a job has at most {} engines", kMaxJobEngines);
  spec.clear_engines();
  std::set<std::string> names;
  for (const v1::EngineRequest& wanted : request.engines()) {
    SUMITO_ASSIGN_OR_RETURN(v1::Engine engine, catalog.Resolve(wanted, rules));
    const std::string name = engine.name();
    for (int copy = 2; !names.insert(engine.name()).second; ++copy)
      engine.set_name(fmt::format("{}#{}", name, copy));
    SUMITO_RETURN_IF_ERROR(catalog.KeepFiles(engine));
    *spec.add_engines() = std::move(engine);
  }
  return absl::OkStatus();
}

// A fit that names no model, or no size, continues with that of the weights that it starts from.
// From nothing, `train` chooses for each generation, and a lone fit takes patterns.
absl::Status InheritModel(Database& database, v1::JobSpec& spec) {
  if ((!spec.has_fit() && !spec.has_train()) || spec.engines().empty()) return absl::OkStatus();
  v1::FitSettings& settings = spec.has_fit() ? *spec.mutable_fit()->mutable_settings()
                                             : *spec.mutable_train()->mutable_fit();
  const std::string& sha256 = spec.engines(0).built_in().weights();
  if (sha256.empty()) return absl::OkStatus();
  SUMITO_ASSIGN_OR_RETURN(const std::string bytes, LoadFile(database, sha256));
  SUMITO_ASSIGN_OR_RETURN(const v1::WeightsFile start, DecodeWeights(bytes));
  if (!settings.has_model()) settings.set_model(start.model());
  if (settings.hidden_units() == 0) settings.set_hidden_units(start.hidden_units());
  return absl::OkStatus();
}

absl::Status CheckDataJobs(Database& database, const v1::JobSpec& spec) {
  for (const v1::DataSource& source : spec.fit().data()) {
    if (!source.has_job()) continue;
    SUMITO_ASSIGN_OR_RETURN(const StoredJob data, LoadJob(database, source.job()));
    const std::string& game = data.status.spec().conditions().rules().game();
    if (game != spec.conditions().rules().game())
      return BadInput("job {} has games of {}, not {}", source.job(), game,
                      spec.conditions().rules().game());
  }
  return absl::OkStatus();
}

// Names what the job will make, after its id if the user did not.
absl::Status NameProducts(Database& database, EngineCatalog& catalog, uint64_t id,
                          v1::JobSpec& spec) {
  const auto name_or = [&](std::string& name, std::string_view prefix) -> const std::string& {
    return name.empty() ? name = fmt::format("{}{}", prefix, id) : name;
  };
  if (spec.has_spsa())
    return catalog.CheckNewName(name_or(*spec.mutable_spsa()->mutable_name(), "spsa"));
  if (spec.has_fit() && !spec.fit().name().empty()) return catalog.CheckNewName(spec.fit().name());
  if (spec.has_explore()) {
    const std::string& name = name_or(*spec.mutable_explore()->mutable_name(), "tree");
    if (FindTree(database, name) != 0)
      return BadInput("the name {} is taken; give --name", Quote(name));
    NameTree(database, name, id);
    return CheckName("a tree", name);
  }
  if (!spec.has_train()) return absl::OkStatus();
  const std::string& name = name_or(*spec.mutable_train()->mutable_name(), "train");
  for (const v1::JobStatus& other : ListJobs(database, 0, id, 1000)) {
    if (other.spec().train().name() == name && !IsFinished(other.state()))
      return BadInput("job {} is already training {}", other.id(), Quote(name));
  }
  for (const v1::NamedEngine& named : AllEngines(database)) {
    if (named.engine().name().starts_with(name + "-g"))
      return catalog.CheckNewName(named.engine().name());
  }
  return catalog.CheckNewName(name);
}

// What a tree's values depend on, and so must not change as it grows.
std::vector<std::pair<std::string_view, std::string>> TreeTerms(const v1::JobSpec& spec) {
  const Variant variant = *Variant::Of(spec.conditions().rules());
  const v1::Engine& engine = spec.engines(0);
  return {{"rules", variant.Describe()},
          {"root", variant.rules->FormatPosition(*variant.Parse(spec.openings().start()))},
          {"engine", engine.identity().substr(0, 12)},
          {"limit", DescribeLimit(LimitFor(engine, spec.conditions()))}};
}

absl::StatusOr<StoredJob> ExtendTree(Database& database, uint64_t id, const v1::JobSpec& spec) {
  SUMITO_ASSIGN_OR_RETURN(StoredJob job, LoadJob(database, id));
  v1::JobSpec& stored = *job.status.mutable_spec();
  const auto before = TreeTerms(stored);
  const auto now = TreeTerms(spec);
  for (size_t i = 0; i < before.size(); ++i) {
    if (before[i] == now[i]) continue;
    return BadInput(
        "the tree {} was grown by {} with the {} {}, and cannot be extended with the {} {}; give "
        "another --name",
        Quote(spec.explore().name()), Quote(stored.engines(0).name()), before[i].first,
        before[i].second, now[i].first, now[i].second);
  }
  if (spec.lag() != 0 && spec.lag() != stored.lag())
    return BadInput("a tree keeps the --lag that it was started with");
  // The old settings stay in force for the units that are in the log.
  uint64_t reached = 0;
  ScanSummaries(database, id, 0, [&](uint64_t first, const v1::UnitSummaries& units) {
    reached += first == reached ? units.units_size() : 0;
    return reached > first;
  });
  DeleteUnitsFrom(database, id, reached);
  v1::ExploreSpec next = spec.explore();
  next.mutable_earlier()->Swap(stored.mutable_explore()->mutable_earlier());
  v1::ExploreSpec& stage = *next.add_earlier() = stored.explore();
  stage.set_positions(reached);
  next.set_positions(std::max(next.positions(), reached));
  *stored.mutable_explore() = std::move(next);
  stored.set_command(spec.command());
  stored.set_priority(spec.priority());
  job.key = UniqueNumber();
  job.status.set_state(v1::RUNNING);
  job.status.clear_error();
  SaveJob(database, job);
  return job;
}

}  // namespace

StoredJob StoreNewJob(Database& database, v1::JobStatus status, const std::string& request_id) {
  status.set_id(InsertJob(database, status.parent(), request_id));
  status.set_kind(KindOf(status.spec()));
  status.set_created_unix(std::time(nullptr));
  const StoredJob job = {std::move(status), UniqueNumber()};
  SaveJob(database, job);
  return job;
}

absl::StatusOr<StoredJob> StoreSubmission(Database& database, Uploads& uploads,
                                          const v1::SubmitRequest& request,
                                          absl::FunctionRef<bool(uint64_t job)> is_running) {
  v1::JobStatus status;
  v1::JobSpec& spec = *status.mutable_spec() = request.spec();
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(spec.conditions().rules()));
  spec.mutable_conditions()->mutable_rules()->set_game(std::string(variant.rules->name()));
  if (spec.has_explore()) spec.mutable_explore()->clear_earlier();
  EngineCatalog catalog(database, uploads);
  SUMITO_RETURN_IF_ERROR(ResolveEngines(catalog, request, *variant.rules, spec));
  SUMITO_RETURN_IF_ERROR(InheritModel(database, spec));
  SUMITO_RETURN_IF_ERROR(CompleteSpec(spec));
  SUMITO_RETURN_IF_ERROR(CheckDataJobs(database, spec));
  std::string book;
  if (!spec.openings().book().empty()) {
    SUMITO_ASSIGN_OR_RETURN(book, uploads.Read(database, spec.openings().book()));
    SaveFile(database, spec.openings().book(), book);
  }
  SUMITO_RETURN_IF_ERROR(MakeUnitJob(spec, book).status());
  if (const uint64_t tree = spec.has_explore() ? FindTree(database, spec.explore().name()) : 0;
      tree != 0) {
    if (is_running(tree))
      return BadInput("the tree {} is growing now, in job {}", Quote(spec.explore().name()), tree);
    return ExtendTree(database, tree, spec);
  }
  StoredJob job = StoreNewJob(database, std::move(status), request.request_id());
  SUMITO_RETURN_IF_ERROR(
      NameProducts(database, catalog, job.status.id(), *job.status.mutable_spec()));
  SaveJob(database, job);
  return job;
}

void DeleteUnusedFiles(Database& database) {
  std::set<std::string> used;
  const auto use = [&](const v1::Engine& engine) {
    for (std::string& sha256 : FilesOf(engine)) used.insert(std::move(sha256));
  };
  for (const v1::NamedEngine& named : AllEngines(database)) use(named.engine());
  for (const uint64_t id : AllJobIds(database)) {
    const v1::JobStatus job = LoadJob(database, id).value_or(StoredJob()).status;
    for (const v1::Engine& engine : job.spec().engines()) use(engine);
    use(job.product());
    used.insert(job.spec().openings().book());
  }
  for (const std::string& sha256 : AllFiles(database)) {
    if (!used.contains(sha256)) DeleteFile(database, sha256);
  }
}

}  // namespace sumito
