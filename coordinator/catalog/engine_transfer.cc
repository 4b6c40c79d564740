#include "coordinator/catalog/engine_transfer.h"

#include <algorithm>
#include <optional>

#include "coordinator/catalog/engine_catalog.h"
#include "coordinator/catalog/jobs/product_names.h"
#include "coordinator/catalog/jobs/removal.h"
#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/store/checksums.h"
#include "core/games/games.h"
#include "core/text/strings.h"
#include "eval/engines/built_in.h"
#include "eval/engines/sources.h"
#include "eval/models/weights.h"
#include "eval/records/limits.h"
#include "eval/storage/packing.h"

namespace sumito {
namespace {

absl::Status CheckForeignBuiltIn(Database& database, const Uploads& uploads,
                                 const v1::BuiltInEngine& engine) {
  if (engine.search_revision() > kSearchRevision) {
    return BadInput("it is of search revision {}, and this Sumito has {}; upgrade Sumito",
                    engine.search_revision(), kSearchRevision);
  }
  if (!v1::BuiltInEngine::Kind_IsValid(engine.kind())) return BadInput("its kind is unknown");
  SUMITO_ASSIGN_OR_RETURN(const Rules* rules, FindGame(engine.game()));
  // An older revision plays with whichever of its options remain.
  if (SearchOptions options{}; engine.search_revision() == kSearchRevision)
    SUMITO_RETURN_IF_ERROR(ApplySettings(engine.options(), options));
  if (engine.weights().empty()) return absl::OkStatus();
  SUMITO_ASSIGN_OR_RETURN(const std::string bytes, uploads.Read(database, engine.weights()));
  return LoadWeights(bytes, *rules).status();
}

absl::Status CheckForeignExternal(const v1::ExternalEngine& engine) {
  SUMITO_RETURN_IF_ERROR(CheckExternalEngine(engine));
  v1::Engine scratch;
  for (const v1::Setting& option : engine.options())
    SUMITO_RETURN_IF_ERROR(SetEngineOption(scratch, option.name(), option.value()));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::NamedEngine> AdmitForeignEngine(Database& database, const Uploads& uploads,
                                                   v1::NamedEngine named) {
  v1::Engine& engine = *named.mutable_engine();
  if (engine.lineage().ByteSizeLong() + named.parent().size() > kMaxLineageBytes)
    return BadInput("its lineage is more than {} bytes", kMaxLineageBytes);
  if (!named.game().empty()) SUMITO_RETURN_IF_ERROR(FindGame(named.game()).status());
  SUMITO_RETURN_IF_ERROR(engine.has_built_in()
                             ? CheckForeignBuiltIn(database, uploads, engine.built_in())
                             : CheckForeignExternal(engine.external()));
  if (IsSet(engine.limit())) SUMITO_RETURN_IF_ERROR(CheckLimit(engine.limit()));
  if (!engine.book().empty()) {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes, uploads.Read(database, engine.book()));
    v1::MoveBook book;
    SUMITO_RETURN_IF_ERROR(Within("its book", Unpack(bytes, book)));
  }
  if (Identified(engine).identity() != engine.identity())
    return BadInput("its files and options do not give its identity, {}", Quote(engine.identity()));
  named.clear_job();
  named.clear_aliases();
  named.clear_builds();
  if (engine.has_external()) engine.mutable_external()->clear_bench();
  // Any worker may build it.
  if (HasSource(engine)) engine.mutable_external()->set_sandboxed(true);
  return named;
}

absl::StatusOr<v1::NamedEngine> RegisterForeignEngine(Database& database, const Uploads& uploads,
                                                      const v1::NamedEngine& named) {
  const v1::Engine& engine = named.engine();
  // This also puts back a file that `verify --repair` has removed.
  for (const std::string& sha256 : FilesOf(engine))
    SUMITO_RETURN_IF_ERROR(uploads.Keep(database, sha256));
  const std::optional<v1::NamedEngine> held = FindEngine(database, engine.name());
  if (held && held->engine().identity() == engine.identity()) return *held;
  SUMITO_RETURN_IF_ERROR(CheckNewEngineName(database, engine.name()));
  SaveEngine(database, named);
  return named;
}

absl::StatusOr<v1::NamedEngine> UnregisterEngine(Database& database, const std::string& name) {
  if (IsBuiltInName(name)) return BadInput("{} is built in, and cannot be removed", Quote(name));
  for (const auto& [alias, target] : AllAliases(database)) {
    if (alias == name)
      return BadInput("{} is an alias; `sumito engine alias` removes it", Quote(name));
    if (target != name) continue;
    return Error(absl::StatusCode::kFailedPrecondition,
                 "the alias {} still names the engine {}; move or remove it first", Quote(alias),
                 Quote(name));
  }
  const std::optional<v1::NamedEngine> named = FindEngine(database, name);
  if (!named) {
    return Error(absl::StatusCode::kNotFound,
                 "there is no engine {}; `sumito engine list` shows them", Quote(name));
  }
  const auto is_it = [&](const v1::Engine& engine) {
    // With overrides it has another identity, and a name that starts with its own.
    return engine.identity() == named->engine().identity() || engine.name().starts_with(name + ',');
  };
  for (const uint64_t id : UnfinishedJobIds(database)) {
    SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database, id));
    if (id != named->job() && std::ranges::none_of(job.status.spec().engines(), is_it)) continue;
    return Error(absl::StatusCode::kFailedPrecondition,
                 "job {} still needs the engine {}; finish, cancel or delete it first",
                 job.status.parent() != 0 ? job.status.parent() : id, Quote(name));
  }
  DropRow(database, {RowKind::kEngine, name});
  RemoveUnusedFiles(database);
  return *named;
}

}  // namespace sumito
