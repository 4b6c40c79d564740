#include "coordinator/service/desk.h"

#include <ctime>

#include "coordinator/catalog/engine_catalog.h"
#include "coordinator/catalog/stored_ratings.h"
#include "coordinator/catalog/tree_export.h"
#include "coordinator/scheduling/scheduler.h"
#include "coordinator/service/endpoint.h"
#include "coordinator/store/catalog_tables.h"
#include "core/text/strings.h"
#include "eval/cluster/join_file.h"

namespace sumito {
namespace {

absl::StatusOr<v1::Report> AsReport(const absl::StatusOr<Json>& json) {
  if (!json.ok()) return json.status();
  v1::Report report;
  report.set_json(DumpJson(*json));
  return report;
}

// Completes a report with what every job has.
absl::StatusOr<v1::JobStatus> Finished(absl::StatusOr<v1::JobStatus> job) {
  if (!job.ok()) return job;
  if (job->suspect())
    job->add_warnings(
        "this job used games from a worker that was later found faulty; run it again");
  Json report = {{"job", job->id()},
                 {"kind", job->kind()},
                 {"state", Lower(v1::JobState_Name(job->state()))},
                 {"seconds", job->seconds()},
                 {"game", job->spec().conditions().rules().game()}};
  report.update(ParseJson(job->report_json()));
  report["suspect"] = job->suspect();
  report["warnings"] = std::vector<std::string>(job->warnings().begin(), job->warnings().end());
  if (!job->error().empty()) report["error"] = job->error();
  job->set_report_json(DumpJson(report));
  return job;
}

}  // namespace

absl::Status Desk::Read(absl::FunctionRef<absl::Status(Database&)> read) const {
  SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<Database> database, directory_.OpenForReading());
  return database->Read([&] { return read(*database); });
}

template <typename T>
absl::StatusOr<T> Desk::Changing(absl::FunctionRef<absl::StatusOr<T>()> change) {
  if (scheduler_ == nullptr)
    return absl::FailedPreconditionError(
        "no coordinator is running, so nothing can be changed from here");
  return scheduler_->Call(
      [&] { return closed_ ? absl::UnavailableError("the coordinator is stopping") : change(); });
}

absl::StatusOr<v1::JobStatus> Desk::Submit(const v1::SubmitRequest& request,
                                           const v1::Token& caller) {
  if (caller.role() != v1::OWNER &&
      std::ranges::any_of(request.spec().fit().data(), &v1::DataSource::has_path)) {
    return absl::PermissionDeniedError(
        "only the owner of the data directory may fit from files there; name stored jobs instead, "
        "as job:ID");
  }
  v1::SubmitRequest accepted = request;
  // Whoever resumes a job writes its outputs, so only the owner may name them.
  if (caller.role() != v1::OWNER) accepted.mutable_spec()->clear_outputs();
  return Finished(Changing<v1::JobStatus>([&] { return scheduler_->board().Submit(accepted); }));
}

absl::StatusOr<v1::JobStatus> Desk::ChangeJob(const v1::ChangeJobRequest& request) {
  if (!v1::ChangeJobRequest::Change_IsValid(request.change())) return BadInput("unknown change");
  return Finished(Changing<v1::JobStatus>([&] { return scheduler_->board().Change(request); }));
}

absl::StatusOr<v1::NamedEngine> Desk::AddEngine(const v1::AddEngineRequest& request) {
  return Changing<v1::NamedEngine>([&]() -> absl::StatusOr<v1::NamedEngine> {
    absl::StatusOr<v1::NamedEngine> added = absl::UnknownError("");
    Database& database = scheduler_->database();
    SUMITO_RETURN_IF_ERROR(database.Write(
        [&] { return (added = EngineCatalog(database, uploads_).Add(request)).status(); }));
    return added;
  });
}

absl::StatusOr<v1::JobStatus> Desk::GetJob(const v1::JobRequest& request) {
  const Clock::time_point deadline =
      Clock::now() + std::chrono::milliseconds(std::min(request.wait_ms(), 60'000U));
  while (scheduler_ != nullptr) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    const bool due = left.count() <= 0 || closed_;
    std::optional<v1::JobStatus> status;
    const std::optional<uint64_t> changes = scheduler_->Call([&]() -> std::optional<uint64_t> {
      LiveJob* job = scheduler_->board().Find(request.id());
      if (job != nullptr && due) status = scheduler_->board().Describe(*job);
      return job != nullptr ? std::optional(scheduler_->board().changes()) : std::nullopt;
    });
    if (status) return Finished(*std::move(status));
    if (!changes) break;
    scheduler_->AwaitChange(*changes, std::min(left, std::chrono::milliseconds(250)));
  }
  return Finished(
      Reading<v1::JobStatus>([&](Database& database) { return ReadJob(database, request.id()); }));
}

absl::StatusOr<v1::JobList> Desk::ListJobs(const v1::ListJobsRequest& request) {
  const uint32_t limit = request.limit() == 0 ? 100 : std::min(request.limit(), 1000U);
  SUMITO_ASSIGN_OR_RETURN(
      std::vector<v1::JobStatus> jobs, Reading<std::vector<v1::JobStatus>>([&](Database& database) {
        return sumito::ListJobs(database, request.parent(), request.before(), limit);
      }));
  v1::JobList list;
  for (v1::JobStatus& job : jobs) {
    if (job.state() == v1::RUNNING) {
      job.set_state(v1::INTERRUPTED);
      if (scheduler_ != nullptr) {
        scheduler_->Call([&] {
          if (LiveJob* live = scheduler_->board().Find(job.id()))
            job = scheduler_->board().Describe(*live);
        });
      }
    }
    job.clear_report_json();
    *list.add_jobs() = std::move(job);
  }
  return list;
}

absl::StatusOr<v1::NamedEngine> Desk::ResolveEngine(const v1::AddEngineRequest& request) {
  return Reading<v1::NamedEngine>(
      [&](Database& database) { return EngineCatalog(database, uploads_).Resolve(request); });
}

absl::StatusOr<v1::EngineList> Desk::ListEngines(const v1::Nothing& /*request*/) {
  return Reading<v1::EngineList>([](Database& database) {
    v1::EngineList list;
    for (v1::NamedEngine& engine : AllEngines(database)) *list.add_engines() = std::move(engine);
    return list;
  });
}

absl::StatusOr<v1::Report> Desk::GetRatings(const v1::RatingsRequest& request) {
  return AsReport(
      Reading<Json>([&](Database& database) { return RateStoredGames(database, request); }));
}

absl::StatusOr<v1::WorkerList> Desk::ListWorkers(const v1::Nothing& /*request*/) {
  if (scheduler_ != nullptr) return scheduler_->Call([&] { return scheduler_->roster().List(); });
  return Reading<v1::WorkerList>(
      [](Database& database) { return Roster(AllQuarantined(database)).List(); });
}

absl::StatusOr<v1::Report> Desk::ShowTree(const v1::TreeRequest& request) {
  return AsReport(Reading<Json>([&](Database& database) -> absl::StatusOr<Json> {
    SUMITO_ASSIGN_OR_RETURN(const StoredTree tree, StoredTree::Open(database, request.name()));
    return tree.Show(request);
  }));
}

absl::Status Desk::ExportTree(const v1::TreeExportRequest& request,
                              absl::FunctionRef<void(std::string_view)> write) {
  return Read([&](Database& database) -> absl::Status {
    SUMITO_ASSIGN_OR_RETURN(const StoredTree tree, StoredTree::Open(database, request.name()));
    return sumito::ExportTree(tree, request, write);
  });
}

absl::Status Desk::ExportGames(uint64_t job,
                               absl::FunctionRef<absl::Status(const v1::GameRecords&)> write) {
  v1::JobRequest request;
  request.set_id(job);
  SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus status, GetJob(request));
  return Read(
      [&](Database& database) { return ScanGames(database, job, 0, status.units(), write); });
}

absl::StatusOr<std::string> Desk::ReadFile(const std::string& sha256) {
  return Reading<std::string>([&](Database& database) { return uploads_.Read(database, sha256); });
}

absl::StatusOr<v1::Nothing> Desk::ReadmitWorker(const v1::ReadmitRequest& request) {
  return Changing<v1::Nothing>([&]() -> absl::StatusOr<v1::Nothing> {
    SUMITO_RETURN_IF_ERROR(scheduler_->Readmit(request.name()));
    return v1::Nothing();
  });
}

absl::StatusOr<v1::JoinFile> Desk::CreateToken(const v1::Token& request) {
  SUMITO_RETURN_IF_ERROR(CheckName("a token", request.name()));
  if (request.name().find('/') != std::string::npos)
    return BadInput("a token's name has no slash, which parts it from its workers' names");
  if (request.role() != v1::VIEWER && request.role() != v1::WORKER &&
      request.role() != v1::SUBMITTER)
    return BadInput("a token's role is worker, submitter or viewer");
  return Changing<v1::JoinFile>([&]() -> absl::StatusOr<v1::JoinFile> {
    Database& database = scheduler_->database();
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
    gatekeeper_.SetTokens(AllTokens(database));
    return join;
  });
}

absl::StatusOr<v1::Nothing> Desk::RevokeToken(const v1::Token& request) {
  return Changing<v1::Nothing>([&]() -> absl::StatusOr<v1::Nothing> {
    Database& database = scheduler_->database();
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
    gatekeeper_.SetTokens(AllTokens(database));
    scheduler_->Expel(
        [&](const WorkerSession& worker) { return worker.link->token_name() == request.name(); },
        Error(absl::StatusCode::kUnauthenticated, "the token {} has been revoked",
              Quote(request.name())));
    return v1::Nothing();
  });
}

absl::StatusOr<v1::TokenList> Desk::ListTokens(const v1::Nothing& /*request*/) {
  return Reading<v1::TokenList>([](Database& database) {
    v1::TokenList list;
    for (auto& [hash, token] : AllTokens(database)) *list.add_tokens() = std::move(token);
    std::sort(list.mutable_tokens()->begin(), list.mutable_tokens()->end(),
              [](const v1::Token& a, const v1::Token& b) { return a.name() < b.name(); });
    return list;
  });
}

}  // namespace sumito
