// Everything that a user can ask of a coordinator, apart from how the request arrives.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "coordinator/catalog/uploads.h"
#include "coordinator/control/authorizer.h"
#include "coordinator/control/pieces.h"
#include "coordinator/store/data_directory.h"
#include "core/process/mutex.h"
#include "sumito/v1/control.pb.h"
#include "sumito/v1/worker.pb.h"

namespace sumito {

class Scheduler;
class SchedulerThread;

inline void SandboxUnlessOwner(const v1::Token& caller, v1::Engine& engine) {
  if (caller.role() != v1::OWNER && engine.has_external())
    engine.mutable_external()->set_sandboxed(true);
}

// Thread-safe. Reads use connections of their own, and so never hold up the scheduler.
class ControlPlane {
 public:
  // Without a scheduler it only reads, and needs no lock on the directory.
  ControlPlane(DataDirectory directory, Uploads& uploads, Authorizer& authorizer,
               SchedulerThread* thread)
      : directory_(std::move(directory)),
        uploads_(uploads),
        authorizer_(authorizer),
        thread_(thread) {}

  absl::StatusOr<v1::JobStatus> Submit(const v1::SubmitRequest& request, const v1::Token& caller);
  absl::StatusOr<v1::JobStatus> ChangeJob(const v1::ChangeJobRequest& request,
                                          const v1::Token& caller);
  absl::StatusOr<v1::NamedEngine> AddEngine(const v1::AddEngineRequest& request,
                                            const v1::Token& caller);
  absl::StatusOr<v1::Nothing> SetAlias(const v1::AliasRequest& request);

  absl::StatusOr<v1::JobStatus> GetJob(const v1::JobRequest& request);
  absl::StatusOr<v1::JobList> ListJobs(const v1::ListJobsRequest& request);
  absl::StatusOr<v1::NamedEngine> ResolveEngine(const v1::AddEngineRequest& request);
  absl::StatusOr<v1::EngineList> ListEngines(const v1::Nothing& request);
  absl::StatusOr<v1::Report> GetRatings(const v1::RatingsRequest& request);
  absl::StatusOr<v1::WorkerList> ListWorkers(const v1::Nothing& request);
  absl::StatusOr<v1::Report> ShowTree(const v1::TreeRequest& request);
  absl::StatusOr<Pieces<v1::GameRecords>> ExportGames(const v1::JobRequest& request);
  absl::StatusOr<Pieces<v1::FileChunk>> ExportTree(const v1::TreeExportRequest& request);
  // A stored file, an upload, or one of a task's.
  absl::StatusOr<Pieces<v1::FileChunk>> Download(const v1::FileRequest& request);

  static constexpr size_t kMaxJobsInActivity = 1000;
  struct Activity {
    // Users' jobs, oldest first.
    std::vector<v1::JobStatus> running;
    // Since the coordinator started.
    uint64_t games_stored = 0;
  };
  Activity GetActivity();

  absl::StatusOr<v1::Nothing> ReadmitWorker(const v1::ReadmitRequest& request);
  absl::StatusOr<v1::JoinFile> CreateToken(const v1::Token& request);
  absl::StatusOr<v1::Nothing> RevokeToken(const v1::Token& request);
  absl::StatusOr<v1::TokenList> ListTokens(const v1::Nothing& request);

  // Runs `read` on one snapshot of the store.
  template <typename T>
  absl::StatusOr<T> Reading(absl::FunctionRef<absl::StatusOr<T>(Database&)> read) const {
    absl::StatusOr<T> result = absl::UnknownError("");
    SUMITO_RETURN_IF_ERROR(
        directory_.Read([&](Database& database) { return (result = read(database)).status(); }));
    return result;
  }

  // Runs `change` on the scheduler's thread.
  template <typename T>
  absl::StatusOr<T> Changing(absl::FunctionRef<absl::StatusOr<T>(Scheduler&)> change) {
    absl::StatusOr<T> result = absl::UnknownError("");
    SUMITO_RETURN_IF_ERROR(
        OnScheduler([&](Scheduler& scheduler) { return (result = change(scheduler)).status(); }));
    return result;
  }

  // From now on no job can start. Call on the scheduler's thread.
  void Close() { closed_ = true; }

  const DataDirectory& directory() const { return directory_; }
  Uploads& uploads() const { return uploads_; }
  const Authorizer& authorizer() const { return authorizer_; }
  SchedulerThread* thread() const { return thread_; }

 private:
  // Holds the answer for up to `wait` while the job is running.
  absl::StatusOr<v1::JobStatus> GetJob(uint64_t id, std::chrono::milliseconds wait);
  absl::StatusOr<std::vector<v1::JobStatus>> ListPage(uint64_t parent, uint64_t before,
                                                      uint32_t limit);
  // Replaces each interrupted job that is running here with how it stands.
  void DescribeRunning(std::vector<v1::JobStatus>& jobs);
  // One copy serves all who are downloading a file.
  absl::StatusOr<std::shared_ptr<const std::string>> ShareFile(const std::string& hash);
  // Waits until `stored` says so, or the store fails.
  absl::Status AwaitStored(absl::FunctionRef<bool(Scheduler&)> stored);
  absl::Status OnScheduler(absl::FunctionRef<absl::Status(Scheduler&)> change);

  DataDirectory directory_;
  Uploads& uploads_;
  Authorizer& authorizer_;
  SchedulerThread* thread_;
  std::atomic<bool> closed_ = false;
  Mutex downloads_mutex_;
  std::map<std::string, std::weak_ptr<const std::string>> downloads_
      ABSL_GUARDED_BY(downloads_mutex_);
};

}  // namespace sumito
