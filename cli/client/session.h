// A command's way to a coordinator: a remote one, the data directory's, or one of its own.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "cli/parsing/shared_options.h"
#include "sumito/v1/control.pb.h"
#include "sumito/v1/worker.pb.h"

namespace grpc {
class Channel;
class ClientContext;
}  // namespace grpc

namespace sumito {

// Each method is the call of the same name in services.proto. If the data directory's coordinator
// goes away, a call finds or starts another and is tried again.
class Session {
 public:
  enum class Need : uint8_t { kRead, kChange, kRun };

  static absl::StatusOr<std::unique_ptr<Session>> Open(const GlobalOptions& options, Need need);
  // A coordinator of its own first stays until every job submitted to it has ended.
  ~Session();

  // Whether the coordinator is in this process.
  bool is_own() const;
  bool is_remote() const { return !options_.join.empty(); }
  // Whether it will outlast this command.
  bool is_standing() const { return !is_own() && !join_.temporary(); }
  const std::string& dashboard() const { return join_.dashboard(); }
  // Does nothing unless the coordinator is its own.
  void StartLocalWorkers(int count);
  // Finds the coordinator again, or starts one if `need` calls for it.
  absl::Status Reconnect(Need need);

  absl::StatusOr<v1::JobStatus> Submit(const v1::SubmitRequest& request);
  absl::StatusOr<v1::JobStatus> ChangeJob(uint64_t id, v1::ChangeJobRequest::Change change,
                                          int32_t priority = 0);
  // An interrupt ends the wait.
  // Unavailable if the coordinator has gone: what to do then is the caller's choice.
  absl::StatusOr<v1::JobStatus> WaitForJob(uint64_t id, uint32_t wait_ms);
  absl::StatusOr<v1::JobStatus> GetJob(uint64_t id);
  absl::StatusOr<v1::JobList> ListJobs(const v1::ListJobsRequest& request);
  absl::StatusOr<v1::NamedEngine> AddEngine(const v1::AddEngineRequest& request);
  absl::StatusOr<v1::NamedEngine> ResolveEngine(const v1::AddEngineRequest& request);
  absl::Status SetAlias(const v1::AliasRequest& request);
  absl::StatusOr<v1::EngineList> ListEngines();
  absl::StatusOr<v1::Report> GetRatings(const v1::RatingsRequest& request);
  absl::StatusOr<v1::WorkerList> ListWorkers();
  absl::StatusOr<v1::Report> ShowTree(const v1::TreeRequest& request);
  absl::Status ReadmitWorker(const std::string& name);
  absl::StatusOr<v1::JoinFile> CreateToken(const v1::Token& request);
  absl::Status RevokeToken(const v1::Token& request);
  absl::StatusOr<v1::TokenList> ListTokens();

  // Returns the hash.
  absl::StatusOr<std::string> Upload(std::string_view bytes);
  absl::StatusOr<std::string> Download(const std::string& sha256);
  // These two are not tried again, since part of the answer may have been used.
  absl::Status ExportGames(uint64_t job,
                           absl::FunctionRef<absl::Status(const v1::GameRecords&)> take);
  absl::Status ExportTree(const v1::TreeExportRequest& request,
                          absl::FunctionRef<void(std::string_view)> take);

  // A call of any service, whose context has the token.
  using AnyCall =
      absl::FunctionRef<absl::Status(const std::shared_ptr<grpc::Channel>&, grpc::ClientContext&)>;
  // It may be made twice.
  absl::Status CallWith(AnyCall call);
  // For a long one that only reads, which is made once. Another command's coordinator may end at
  // any moment, so on this machine the answer comes straight from the store.
  absl::Status ReadWith(AnyCall call);

 private:
  struct Connection;

  Session(GlobalOptions options, Need need);

  absl::Status Connect(Need need);
  // Refuses another job under an id that this session has seen, as a new data directory would give.
  absl::StatusOr<v1::JobStatus> Recognised(absl::StatusOr<v1::JobStatus> job);
  template <typename Attempt>
  auto Retrying(Attempt attempt);
  template <typename Reply, typename Request, typename Method>
  absl::StatusOr<Reply> Call(Method method, const Request& request);

  GlobalOptions options_;
  Need need_;
  v1::JoinFile join_;
  // When each job was made, and its spec.
  std::map<uint64_t, v1::JobStatus> known_jobs_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace sumito
