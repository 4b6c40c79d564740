// Everything that a user can ask of a coordinator, apart from how the request arrives.
#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "coordinator/catalog/uploads.h"
#include "coordinator/service/gatekeeper.h"
#include "coordinator/store/data_directory.h"
#include "sumito/v1/control.pb.h"
#include "sumito/v1/worker.pb.h"

namespace sumito {

class Scheduler;

// Thread-safe. Reads use connections of their own, and so never hold up the scheduler.
class Desk {
 public:
  // Without a scheduler it only reads, and needs no lock on the directory.
  Desk(DataDirectory directory, Uploads& uploads, Gatekeeper& gatekeeper, Scheduler* scheduler)
      : directory_(std::move(directory)),
        uploads_(uploads),
        gatekeeper_(gatekeeper),
        scheduler_(scheduler) {}

  absl::StatusOr<v1::JobStatus> Submit(const v1::SubmitRequest& request, const v1::Token& caller);
  absl::StatusOr<v1::JobStatus> ChangeJob(const v1::ChangeJobRequest& request);
  absl::StatusOr<v1::NamedEngine> AddEngine(const v1::AddEngineRequest& request);

  absl::StatusOr<v1::JobStatus> GetJob(const v1::JobRequest& request);
  absl::StatusOr<v1::JobList> ListJobs(const v1::ListJobsRequest& request);
  absl::StatusOr<v1::NamedEngine> ResolveEngine(const v1::AddEngineRequest& request);
  absl::StatusOr<v1::EngineList> ListEngines(const v1::Nothing& request);
  absl::StatusOr<v1::Report> GetRatings(const v1::RatingsRequest& request);
  absl::StatusOr<v1::WorkerList> ListWorkers(const v1::Nothing& request);
  absl::StatusOr<v1::Report> ShowTree(const v1::TreeRequest& request);
  absl::Status ExportGames(uint64_t job,
                           absl::FunctionRef<absl::Status(const v1::GameRecords&)> write);
  absl::Status ExportTree(const v1::TreeExportRequest& request,
                          absl::FunctionRef<void(std::string_view)> write);
  absl::StatusOr<std::string> ReadFile(const std::string& sha256);

  absl::StatusOr<v1::Nothing> ReadmitWorker(const v1::ReadmitRequest& request);
  absl::StatusOr<v1::JoinFile> CreateToken(const v1::Token& request);
  absl::StatusOr<v1::Nothing> RevokeToken(const v1::Token& request);
  absl::StatusOr<v1::TokenList> ListTokens(const v1::Nothing& request);

  // Runs `read` on one snapshot of the store.
  template <typename T>
  absl::StatusOr<T> Reading(absl::FunctionRef<absl::StatusOr<T>(Database&)> read) const {
    absl::StatusOr<T> result = absl::UnknownError("");
    SUMITO_RETURN_IF_ERROR(
        Read([&](Database& database) { return (result = read(database)).status(); }));
    return result;
  }

  // From now on no job can start. Call on the scheduler's thread.
  void Close() { closed_ = true; }

  Uploads& uploads() const { return uploads_; }
  const Gatekeeper& gatekeeper() const { return gatekeeper_; }
  Scheduler* scheduler() const { return scheduler_; }

 private:
  absl::Status Read(absl::FunctionRef<absl::Status(Database&)> read) const;
  // Runs `change` on the scheduler's thread.
  template <typename T>
  absl::StatusOr<T> Changing(absl::FunctionRef<absl::StatusOr<T>()> change);

  DataDirectory directory_;
  Uploads& uploads_;
  Gatekeeper& gatekeeper_;
  Scheduler* scheduler_;
  std::atomic<bool> closed_ = false;
};

}  // namespace sumito
