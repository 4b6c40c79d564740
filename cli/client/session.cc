#include "cli/client/session.h"

#include <google/protobuf/util/message_differencer.h>

#include <functional>
#include <optional>
#include <thread>

#include "cli/client/interrupt.h"
#include "cli/output/table.h"
#include "coordinator/process/coordinator.h"
#include "coordinator/report/version1_jobs.h"
#include "coordinator/store/data_directory.h"
#include "eval/cluster/join_file.h"
#include "eval/engines/engine_files.h"
#include "sumito/v1/services.grpc.pb.h"
#include "worker/client/channel.h"

namespace sumito {
namespace {

using Stub = v1::Control::Stub;

// How long a coordinator that holds the directory may take to start answering, or to leave.
constexpr std::chrono::seconds kHandover{30};

absl::Status CallOnce(const std::shared_ptr<grpc::Channel>& channel, const std::string& token,
                      Session::AnyCall call) {
  grpc::ClientContext context;
  PresentToken(token, context);
  return call(channel, context);
}

}  // namespace

struct Session::Connection {
  std::unique_ptr<Coordinator> own;
  bool runs_jobs = false;
  std::shared_ptr<grpc::Channel> channel;
  std::unique_ptr<Stub> stub;
};

Session::Session(GlobalOptions options, Need need)
    : options_(std::move(options)), need_(need), connection_(std::make_unique<Connection>()) {}

Session::~Session() {
  for (int wait = 0; connection_->runs_jobs && !connection_->own->CloseIfIdle(); ++wait) {
    if (wait > 0) continue;
    std::fflush(stdout);
    Note("other commands' jobs are running on this command's coordinator; it stays until they end");
  }
}

absl::StatusOr<std::unique_ptr<Session>> Session::Open(const GlobalOptions& options, Need need) {
  std::unique_ptr<Session> session(new Session(options, need));
  SUMITO_RETURN_IF_ERROR(session->Reconnect(need));
  return session;
}

absl::StatusOr<v1::JobStatus> Session::Recognised(absl::StatusOr<v1::JobStatus> job) {
  if (!job.ok()) return job;
  UpgradeJob(*job);  // The coordinator may be an older one.
  v1::JobStatus identity;
  identity.set_created_unix(job->created_unix());
  *identity.mutable_spec() = job->spec();
  identity.mutable_spec()->clear_priority();
  const v1::JobStatus& known = known_jobs_.try_emplace(job->id(), identity).first->second;
  if (google::protobuf::util::MessageDifferencer::Equals(known, identity)) return job;
  return Failure(
      "job {} is no longer the job that this command followed: its data directory was removed or "
      "replaced, or another command has extended it",
      job->id());
}

bool Session::is_own() const { return connection_->own != nullptr; }

void Session::StartLocalWorkers(int count) {
  if (connection_->runs_jobs) connection_->own->StartLocalWorkers(count);
}

absl::Status Session::Connect(Need need) {
  const DataDirectory directory(options_.data);
  connection_ = std::make_unique<Connection>();
  if (is_remote() || directory.IsLocked()) {
    absl::StatusOr<v1::JoinFile> join = absl::UnavailableError("it is not serving");
    if (is_remote() || directory.IsServed())
      join = ReadJoinFile(is_remote() ? options_.join : directory.File(kOwnerJoinFile));
    if (join.ok()) {
      join_ = *join;
      SUMITO_ASSIGN_OR_RETURN(connection_->channel, OpenChannel(join_));
      return absl::OkStatus();
    }
    if (is_remote()) return join.status();
    if (need != Need::kRead)
      return Error(absl::StatusCode::kUnavailable,
                   "another process holds {} but cannot be reached: {}", options_.data,
                   MessageOf(join.status()));
  }
  using Kind = CoordinatorOptions::Kind;
  const Kind kind =
      std::array{Kind::kReader, Kind::kEditor, Kind::kTemporary}[static_cast<size_t>(need)];
  SUMITO_ASSIGN_OR_RETURN(connection_->own,
                          Coordinator::Start({.kind = kind, .data_directory = options_.data}));
  connection_->runs_jobs = need == Need::kRun;
  connection_->channel = connection_->own->InProcessChannel();
  join_ = connection_->own->join();
  return absl::OkStatus();
}

absl::Status Session::Reconnect(Need need) {
  need_ = need;
  const auto deadline = std::chrono::steady_clock::now() + kHandover;
  absl::Status status = Connect(need);
  for (; absl::IsUnavailable(status) && std::chrono::steady_clock::now() < deadline;
       status = Connect(need)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (status.ok()) connection_->stub = v1::Control::NewStub(connection_->channel);
  return status;
}

template <typename Attempt>
auto Session::Retrying(Attempt attempt) {
  auto result = attempt();
  // The first attempt may have taken a long time to fail, and may have had its effect all the same.
  const auto deadline =
      std::chrono::steady_clock::now() + (is_remote() ? std::chrono::seconds(3) : kHandover);
  for (;; result = attempt()) {
    if (!absl::IsUnavailable(result.status())) return result;
    if (std::chrono::steady_clock::now() > deadline)
      return decltype(result)(
          Within("cannot reach the coordinator at " + join_.address(), result.status()));
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (const absl::Status status = Reconnect(need_); !status.ok()) return decltype(result)(status);
  }
}

template <typename Reply, typename Request, typename Method>
absl::StatusOr<Reply> Session::Call(Method method, const Request& request) {
  return Retrying([&]() -> absl::StatusOr<Reply> {
    grpc::ClientContext context;
    PresentToken(join_.token(), context);
    Reply reply;
    SUMITO_RETURN_IF_ERROR(FromGrpc((*connection_->stub.*method)(&context, request, &reply)));
    return reply;
  });
}

absl::Status Session::CallWith(AnyCall call) {
  return Retrying([&]() -> absl::StatusOr<bool> {
           SUMITO_RETURN_IF_ERROR(CallOnce(connection_->channel, join_.token(), call));
           return true;
         })
      .status();
}

absl::Status Session::ReadWith(AnyCall call) {
  if (is_remote() || is_own()) return CallOnce(connection_->channel, join_.token(), call);
  SUMITO_ASSIGN_OR_RETURN(const auto reader,
                          Coordinator::Start({.kind = CoordinatorOptions::Kind::kReader,
                                              .data_directory = options_.data}));
  return CallOnce(reader->InProcessChannel(), reader->join().token(), call);
}

absl::StatusOr<v1::JobStatus> Session::Submit(const v1::SubmitRequest& request) {
  absl::StatusOr<v1::JobStatus> job = Call<v1::JobStatus>(&Stub::Submit, request);
  if (absl::IsUnavailable(job.status())) {
    return Error(job.status().code(), "{}; if the job arrived, `sumito jobs list` will show it",
                 MessageOf(job.status()));
  }
  if (job.ok()) known_jobs_.erase(job->id());
  return Recognised(std::move(job));
}
absl::StatusOr<v1::JobList> Session::ListJobs(const v1::ListJobsRequest& request) {
  return Call<v1::JobList>(&Stub::ListJobs, request);
}
absl::StatusOr<v1::NamedEngine> Session::AddEngine(const v1::AddEngineRequest& request) {
  return Call<v1::NamedEngine>(&Stub::AddEngine, request);
}
absl::StatusOr<v1::NamedEngine> Session::ResolveEngine(const v1::AddEngineRequest& request) {
  return Call<v1::NamedEngine>(&Stub::ResolveEngine, request);
}
absl::Status Session::SetAlias(const v1::AliasRequest& request) {
  return Call<v1::Nothing>(&Stub::SetAlias, request).status();
}
absl::StatusOr<v1::EngineList> Session::ListEngines() {
  return Call<v1::EngineList>(&Stub::ListEngines, v1::Nothing());
}
absl::StatusOr<v1::Report> Session::GetRatings(const v1::RatingsRequest& request) {
  return Call<v1::Report>(&Stub::GetRatings, request);
}
absl::StatusOr<v1::WorkerList> Session::ListWorkers() {
  return Call<v1::WorkerList>(&Stub::ListWorkers, v1::Nothing());
}
absl::StatusOr<v1::Report> Session::ShowTree(const v1::TreeRequest& request) {
  return Call<v1::Report>(&Stub::ShowTree, request);
}
absl::StatusOr<v1::JoinFile> Session::CreateToken(const v1::Token& request) {
  return Call<v1::JoinFile>(&Stub::CreateToken, request);
}
absl::Status Session::RevokeToken(const v1::Token& request) {
  return Call<v1::Nothing>(&Stub::RevokeToken, request).status();
}
absl::StatusOr<v1::TokenList> Session::ListTokens() {
  return Call<v1::TokenList>(&Stub::ListTokens, v1::Nothing());
}

absl::Status Session::ReadmitWorker(const std::string& name) {
  v1::ReadmitRequest request;
  request.set_name(name);
  return Call<v1::Nothing>(&Stub::ReadmitWorker, request).status();
}

absl::StatusOr<v1::JobStatus> Session::ChangeJob(uint64_t id, v1::ChangeJobRequest::Change change,
                                                 int32_t priority) {
  v1::ChangeJobRequest request;
  request.set_id(id);
  request.set_change(change);
  request.set_priority(priority);
  return Recognised(Call<v1::JobStatus>(&Stub::ChangeJob, request));
}

absl::StatusOr<v1::JobStatus> Session::WaitForJob(uint64_t id, uint32_t wait_ms) {
  grpc::ClientContext context;
  std::optional<InterruptWatch> watch;
  if (wait_ms > 0 && !WasInterrupted()) watch.emplace([&] { context.TryCancel(); });
  PresentToken(join_.token(), context);
  v1::JobRequest request;
  request.set_id(id);
  request.set_wait_ms(wait_ms);
  v1::JobStatus job;
  const absl::Status status = FromGrpc(connection_->stub->GetJob(&context, request, &job));
  if (absl::IsCancelled(status) && watch && WasInterrupted()) return WaitForJob(id, 0);
  // A coordinator that is stopping cancels the calls that it holds.
  if (absl::IsCancelled(status)) return absl::UnavailableError(status.message());
  if (absl::IsNotFound(status) && known_jobs_.contains(id))
    return Failure("job {} has been deleted, or its data directory removed or replaced", id);
  SUMITO_RETURN_IF_ERROR(status);
  return Recognised(std::move(job));
}

absl::StatusOr<v1::JobStatus> Session::GetJob(uint64_t id) {
  return Retrying([&] { return WaitForJob(id, 0); });
}

absl::StatusOr<std::string> Session::Upload(std::string_view bytes) {
  return Retrying([&] {
    return UploadInPieces(join_.token(), bytes,
                          std::bind_front(&Stub::Upload, connection_->stub.get()));
  });
}

absl::StatusOr<std::string> Session::Download(const std::string& sha256) {
  return Retrying([&] {
    return CollectFile([&](auto take) {
      return DownloadInPieces(connection_->channel, join_.token(), sha256, take);
    });
  });
}

absl::Status Session::ExportGames(uint64_t job,
                                  absl::FunctionRef<absl::Status(const v1::GameRecords&)> take) {
  v1::JobRequest request;
  request.set_id(job);
  return ReadWith([&](const std::shared_ptr<grpc::Channel>& channel, grpc::ClientContext& context) {
    Stub stub(channel);
    const auto stream = stub.ExportGames(&context, request);
    absl::Status status;
    for (v1::GameRecords games; status.ok() && stream->Read(&games);) status = take(games);
    if (!status.ok()) context.TryCancel();
    status.Update(FromGrpc(stream->Finish()));
    return status;
  });
}

absl::Status Session::ExportTree(const v1::TreeExportRequest& request,
                                 absl::FunctionRef<void(std::string_view)> take) {
  grpc::ClientContext context;
  PresentToken(join_.token(), context);
  const auto stream = connection_->stub->ExportTree(&context, request);
  for (v1::FileChunk chunk; stream->Read(&chunk);) take(chunk.data());
  return FromGrpc(stream->Finish());
}

}  // namespace sumito
