#include "coordinator/catalog/jobs/submission.h"

#include <set>

#include "coordinator/catalog/engine_catalog.h"
#include "coordinator/catalog/jobs/product_names.h"
#include "coordinator/catalog/jobs/repeats.h"
#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/catalog/lineage.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/spec.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/bulk_writes.h"
#include "coordinator/store/tree_table.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

absl::Status ResolveEngines(Database& database, EngineCatalog& catalog,
                            const v1::SubmitRequest& request, const Rules& rules,
                            v1::JobSpec& spec) {
  if (request.engines_size() > kMaxJobEngines)
    return BadInput("a job has at most {} engines", kMaxJobEngines);
  spec.clear_engines();
  std::set<std::string> names;
  for (const v1::EngineRequest& wanted : request.engines()) {
    SUMITO_ASSIGN_OR_RETURN(v1::Engine engine, catalog.Resolve(wanted, rules));
    const std::string name = engine.name();
    for (int copy = 2; !names.insert(engine.name()).second; ++copy)
      engine.set_name(fmt::format("{}#{}", name, copy));
    *spec.add_engines() = std::move(engine);
  }
  LinkParents(database, request.engines(), *spec.mutable_engines());
  return absl::OkStatus();
}

absl::StatusOr<StoredJob> ExtendJob(Database& database, uint64_t id, const NewJob& asked) {
  SUMITO_ASSIGN_OR_RETURN(StoredJob job, LoadJob(database, id));
  v1::JobSpec& spec = *job.status.mutable_spec();
  const JobKind& kind = KindOf(asked.status.spec());
  if (&KindOf(spec) != &kind)
    return BadInput("job {} made that tree, and is no {}; give another --name", id, kind.name);
  const uint64_t units = FirstMissingUnit(database, id, job.status.units());
  SUMITO_ASSIGN_OR_RETURN(const bool keeps_checkpoint,
                          kind.extend(spec, asked.status.spec(), units));
  DeleteUnitsFrom(database, id, units);
  if (!keeps_checkpoint) DropCheckpoint(database, id);
  spec.set_command(asked.status.spec().command());
  spec.set_priority(asked.status.spec().priority());
  job.key = asked.key;
  job.status.set_state(v1::RUNNING);
  job.status.clear_error();
  SaveJob(database, job);
  SaveExtensionRequest(database, asked.request_id, id);
  return job;
}

}  // namespace

absl::StatusOr<v1::JobSpec> ResolveSubmission(Database& database, Uploads& uploads,
                                              const v1::SubmitRequest& request) {
  if (request.repeats() != 0) return SpecToRepeat(database, request);
  v1::JobSpec spec = request.spec();
  for (const v1::EngineRequest& engine : request.engines()) {
    if (!spec.conditions().rules().game().empty()) break;
    if (const auto named = FindEngineWithLineage(database, engine.name()))
      spec.mutable_conditions()->mutable_rules()->set_game(GameOf(*named));
  }
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(spec.conditions().rules()));
  EngineCatalog catalog(database, uploads);
  SUMITO_RETURN_IF_ERROR(ResolveEngines(database, catalog, request, *variant.rules, spec));
  StoreInputs inputs(database, &uploads);
  SUMITO_RETURN_IF_ERROR(ResolveSpec(spec, inputs));
  return spec;
}

absl::StatusOr<StoredJob> StoreNewJob(Database& database, NewJob job) {
  v1::JobStatus& status = job.status;
  status.set_id(InsertJob(database, status.parent(), job.request_id));
  status.set_kind(std::string(KindOf(status.spec()).name));
  status.set_version(kJobVersion);
  SUMITO_RETURN_IF_ERROR(ReserveNames(database, status));
  StoredJob stored = {std::move(status), job.key};
  SaveJob(database, stored);
  return stored;
}

absl::StatusOr<StoredJob> StoreSubmission(Database& database, const Uploads& uploads, NewJob job,
                                          absl::FunctionRef<bool(uint64_t job)> is_running) {
  if (const uint64_t known = FindRequest(database, job.request_id); known != 0)
    return LoadJob(database, known);
  const v1::JobSpec& spec = job.status.spec();
  for (const std::string& sha256 : FilesOfJob(job.status))
    SUMITO_RETURN_IF_ERROR(uploads.Keep(database, sha256));
  if (const JobKind& kind = KindOf(spec); kind.extend != nullptr) {
    const std::string tree = kind.name_products(*job.status.mutable_spec(), 0).tree;
    if (const uint64_t id = FindTree(database, tree); id != 0) {
      return is_running(id) ? BadInput("the tree {} is growing now, in job {}", Quote(tree), id)
                            : ExtendJob(database, id, job);
    }
  }
  return StoreNewJob(database, std::move(job));
}

}  // namespace sumito
