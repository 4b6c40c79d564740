#include "coordinator/control/control_plane.h"

#include <ctime>

#include "coordinator/catalog/engine_catalog.h"
#include "coordinator/catalog/lineage.h"
#include "coordinator/catalog/stored_ratings.h"
#include "coordinator/catalog/trees/stored_tree.h"
#include "coordinator/control/endpoint.h"
#include "coordinator/control/scheduler_thread.h"
#include "coordinator/report/json.h"
#include "coordinator/store/catalog_tables.h"
#include "core/text/strings.h"
#include "eval/cluster/join_file.h"
#include "eval/storage/digest.h"

namespace sumito {
namespace {

template <typename Result>
absl::StatusOr<v1::Report> AsReport(const absl::StatusOr<Result>& result) {
  if (!result.ok()) return result.status();
  v1::Report report;
  report.set_json(DumpJson(ToJson(*result)));
  return report;
}

}  // namespace

absl::Status ControlPlane::OnScheduler(absl::FunctionRef<absl::Status(Scheduler&)> change) {
  if (thread_ == nullptr) {
    return absl::FailedPreconditionError(
        "no coordinator is running, so nothing can be changed from here");
  }
  SUMITO_RETURN_IF_ERROR(directory_.CheckPinned());
  return thread_->Call([&] {
    return closed_ ? absl::UnavailableError("the coordinator is stopping")
                   : change(thread_->scheduler());
  });
}

absl::StatusOr<v1::NamedEngine> ControlPlane::AddEngine(const v1::AddEngineRequest& request,
                                                        const v1::Token& caller) {
  SUMITO_ASSIGN_OR_RETURN(v1::NamedEngine resolved, ResolveEngine(request));
  SandboxUnlessOwner(caller, *resolved.mutable_engine());
  resolved.set_created_unix(std::time(nullptr));
  absl::StatusOr<v1::NamedEngine> added = absl::UnknownError("");
  SUMITO_RETURN_IF_ERROR(OnScheduler([&](Scheduler& scheduler) {
    Database& database = scheduler.database();
    return database.Write([&] {
      return (added = EngineCatalog(database, uploads_).Add(request, resolved)).status();
    });
  }));
  return added;
}

absl::StatusOr<v1::Nothing> ControlPlane::SetAlias(const v1::AliasRequest& request) {
  SUMITO_RETURN_IF_ERROR(OnScheduler([&](Scheduler& scheduler) {
    Database& database = scheduler.database();
    return database.Write([&] { return EngineCatalog(database, uploads_).SetAlias(request); });
  }));
  return v1::Nothing();
}

absl::StatusOr<v1::NamedEngine> ControlPlane::ResolveEngine(const v1::AddEngineRequest& request) {
  return Reading<v1::NamedEngine>(
      [&](Database& database) { return EngineCatalog(database, uploads_).Resolve(request); });
}

absl::StatusOr<v1::EngineList> ControlPlane::ListEngines(const v1::Nothing& /*request*/) {
  return Reading<v1::EngineList>([](Database& database) {
    v1::EngineList list;
    for (v1::NamedEngine& engine : AllEnginesWithLineage(database))
      *list.add_engines() = std::move(engine);
    return list;
  });
}

absl::StatusOr<v1::Report> ControlPlane::GetRatings(const v1::RatingsRequest& request) {
  return AsReport(Reading<v1::RatingList>(
      [&](Database& database) { return RateStoredGames(database, request); }));
}

absl::StatusOr<v1::WorkerList> ControlPlane::ListWorkers(const v1::Nothing& /*request*/) {
  if (thread_ != nullptr)
    return thread_->Call([&] { return thread_->scheduler().roster().List(); });
  return Reading<v1::WorkerList>([](Database& database) {
    v1::WorkerList list;
    for (const auto& [name, reason] : AllQuarantined(database)) {
      v1::WorkerStatus& worker = *list.add_workers();
      worker.set_name(name);
      worker.set_quarantine(reason);
    }
    return list;
  });
}

absl::StatusOr<v1::Report> ControlPlane::ShowTree(const v1::TreeRequest& request) {
  return AsReport(
      Reading<v1::TreePosition>([&](Database& database) -> absl::StatusOr<v1::TreePosition> {
        SUMITO_ASSIGN_OR_RETURN(const StoredTree tree, StoredTree::Open(database, request.name()));
        return tree.Show(request);
      }));
}

absl::StatusOr<v1::Nothing> ControlPlane::ReadmitWorker(const v1::ReadmitRequest& request) {
  return Changing<v1::Nothing>([&](Scheduler& scheduler) -> absl::StatusOr<v1::Nothing> {
    SUMITO_RETURN_IF_ERROR(scheduler.Readmit(request.name()));
    return v1::Nothing();
  });
}

absl::StatusOr<v1::JoinFile> ControlPlane::CreateToken(const v1::Token& request) {
  SUMITO_RETURN_IF_ERROR(CheckName("a token", request.name()));
  if (request.name().find('/') != std::string::npos)
    return BadInput("a token's name has no slash, which parts it from its workers' names");
  if (request.role() != v1::VIEWER && request.role() != v1::WORKER &&
      request.role() != v1::SUBMITTER)
    return BadInput("a token's role is worker, submitter or viewer");
  return Changing<v1::JoinFile>([&](Scheduler& scheduler) -> absl::StatusOr<v1::JoinFile> {
    Database& database = scheduler.database();
    SUMITO_ASSIGN_OR_RETURN(v1::JoinFile join, EndpointForToken(database, request.address()));
    join.set_token(SecretHex(32));
    SUMITO_RETURN_IF_ERROR(database.Write([&] {
      for (const auto& [hash, held] : AllTokens(database)) {
        if (held.name() == request.name() && !held.revoked())
          return BadInput("the token {} exists; revoke it first, or choose another name",
                          Quote(held.name()));
      }
      v1::Token token = request;
      token.set_created_unix(std::time(nullptr));
      token.set_revoked(false);
      token.set_address(join.address());
      SaveToken(database, Sha256Hex(join.token()), token);
      return absl::OkStatus();
    }));
    authorizer_.SetTokens(AllTokens(database));
    return join;
  });
}

absl::StatusOr<v1::Nothing> ControlPlane::RevokeToken(const v1::Token& request) {
  return Changing<v1::Nothing>([&](Scheduler& scheduler) -> absl::StatusOr<v1::Nothing> {
    Database& database = scheduler.database();
    SUMITO_RETURN_IF_ERROR(database.Write([&] {
      for (auto& [hash, token] : AllTokens(database)) {
        if (token.name() != request.name()) continue;
        token.set_revoked(true);
        SaveToken(database, hash, token);
        return absl::OkStatus();
      }
      return Error(absl::StatusCode::kNotFound,
                   "there is no token {}; `sumito token list` shows them", Quote(request.name()));
    }));
    authorizer_.SetTokens(AllTokens(database));
    scheduler.Expel(
        [&](const WorkerSession& worker) { return worker.link->token_name() == request.name(); },
        Error(absl::StatusCode::kUnauthenticated, "the token {} has been revoked",
              Quote(request.name())));
    return v1::Nothing();
  });
}

absl::StatusOr<v1::TokenList> ControlPlane::ListTokens(const v1::Nothing& /*request*/) {
  return Reading<v1::TokenList>([](Database& database) {
    v1::TokenList list;
    for (auto& [hash, token] : AllTokens(database)) *list.add_tokens() = std::move(token);
    std::sort(list.mutable_tokens()->begin(), list.mutable_tokens()->end(),
              [](const v1::Token& a, const v1::Token& b) { return a.name() < b.name(); });
    return list;
  });
}

}  // namespace sumito
