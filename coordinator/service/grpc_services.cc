#include "coordinator/service/grpc_services.h"

#include "coordinator/service/calls.h"
#include "coordinator/service/reflection.h"
#include "coordinator/service/worker_stream.h"
#include "eval/engines/engine_files.h"
#include "sumito/v1/services.grpc.pb.h"

namespace sumito {
namespace {

using grpc::ServerContext;

// Sends messages for as long as the caller's token holds and the caller is there.
template <typename Message>
class GuardedWriter {
 public:
  GuardedWriter(const ControlPlane& control, const ServerContext& context, Access access,
                grpc::ServerWriter<Message>& writer)
      : control_(control), context_(context), access_(access), writer_(writer), status_(Check()) {}

  const absl::Status& status() const { return status_; }

  absl::Status Write(const Message& message) {
    status_.Update(Check());
    if (status_.ok() && !writer_.Write(message))
      status_ = absl::CancelledError("the caller has gone");
    return status_;
  }

 private:
  absl::Status Check() const {
    return control_.authorizer().Check(AuthorizationOf(context_), access_).status();
  }

  const ControlPlane& control_;
  const ServerContext& context_;
  Access access_;
  grpc::ServerWriter<Message>& writer_;
  absl::Status status_;
};

class ClusterService final : public v1::Cluster::WithCallbackMethod_Work<v1::Cluster::Service> {
 public:
  explicit ClusterService(ControlPlane& control) : control_(control) {}

  using WithCallbackMethod_Work::Work;
  WorkerReactor* Work(grpc::CallbackServerContext* context) override {
    return OpenWorkerStream(*context, control_);
  }

  grpc::Status Download(ServerContext* context, const v1::FileRequest* request,
                        grpc::ServerWriter<v1::FileChunk>* stream) override {
    GuardedWriter writer(control_, *context, Access::kDownload, *stream);
    if (!writer.status().ok()) return ToGrpc(writer.status());
    v1::FileChunk chunk;
    return ToGrpc(control_.ReadFile(request->sha256(), [&](std::string_view piece) {
      chunk.mutable_data()->assign(piece);
      return writer.Write(chunk);
    }));
  }

 private:
  ControlPlane& control_;
};

class ControlService final : public v1::Control::Service {
 public:
  explicit ControlService(ControlPlane& control) : control_(control) {}

// A unary call that goes straight to the control plane's method of the same name.
#define SUMITO_FORWARD(Method, Request, Reply, access)                                      \
  grpc::Status Method(ServerContext* context, const v1::Request* request, v1::Reply* reply) \
      override {                                                                            \
    return Answer(*context, Access::access, *reply,                                         \
                  [&](const v1::Token&) { return control_.Method(*request); });             \
  }
  SUMITO_FORWARD(ChangeJob, ChangeJobRequest, JobStatus, kSubmit)
  SUMITO_FORWARD(AddEngine, AddEngineRequest, NamedEngine, kSubmit)
  SUMITO_FORWARD(GetJob, JobRequest, JobStatus, kRead)
  SUMITO_FORWARD(ListJobs, ListJobsRequest, JobList, kRead)
  SUMITO_FORWARD(ResolveEngine, AddEngineRequest, NamedEngine, kRead)
  SUMITO_FORWARD(ListEngines, Nothing, EngineList, kRead)
  SUMITO_FORWARD(GetRatings, RatingsRequest, Report, kRead)
  SUMITO_FORWARD(ListWorkers, Nothing, WorkerList, kRead)
  SUMITO_FORWARD(ShowTree, TreeRequest, Report, kRead)
  SUMITO_FORWARD(ReadmitWorker, ReadmitRequest, Nothing, kOwn)
  SUMITO_FORWARD(CreateToken, Token, JoinFile, kOwn)
  SUMITO_FORWARD(RevokeToken, Token, Nothing, kOwn)
  SUMITO_FORWARD(ListTokens, Nothing, TokenList, kOwn)
#undef SUMITO_FORWARD

  grpc::Status Submit(ServerContext* context, const v1::SubmitRequest* request,
                      v1::JobStatus* reply) override {
    return Answer(*context, Access::kSubmit, *reply,
                  [&](const v1::Token& caller) { return control_.Submit(*request, caller); });
  }

  grpc::Status Upload(ServerContext* context, grpc::ServerReader<v1::FileChunk>* stream,
                      v1::FileRequest* reply) override {
    return Answer(
        *context, Access::kSubmit, *reply,
        [&](const v1::Token&) -> absl::StatusOr<v1::FileRequest> {
          const auto check = [&] {
            return control_.authorizer().Check(AuthorizationOf(*context), Access::kSubmit).status();
          };
          std::string bytes;
          for (v1::FileChunk chunk; stream->Read(&chunk);) {
            SUMITO_RETURN_IF_ERROR(check());
            bytes += chunk.data();
            if (bytes.size() > kMaxFileBytes)
              return BadInput("a file is at most {} MiB", kMaxFileBytes >> 20);
          }
          SUMITO_RETURN_IF_ERROR(check());
          v1::FileRequest file;
          SUMITO_ASSIGN_OR_RETURN(*file.mutable_sha256(), control_.uploads().Add(std::move(bytes)));
          return file;
        });
  }

  grpc::Status ExportGames(ServerContext* context, const v1::JobRequest* request,
                           grpc::ServerWriter<v1::GameRecords>* stream) override {
    GuardedWriter writer(control_, *context, Access::kRead, *stream);
    if (!writer.status().ok()) return ToGrpc(writer.status());
    return ToGrpc(control_.ExportGames(
        request->id(), [&](const v1::GameRecords& games) { return writer.Write(games); }));
  }

  grpc::Status ExportTree(ServerContext* context, const v1::TreeExportRequest* request,
                          grpc::ServerWriter<v1::FileChunk>* stream) override {
    GuardedWriter writer(control_, *context, Access::kRead, *stream);
    if (!writer.status().ok()) return ToGrpc(writer.status());
    v1::FileChunk chunk;
    const absl::Status status = control_.ExportTree(*request, [&](std::string_view text) {
      if (chunk.mutable_data()->append(text).size() >= kFileChunkBytes)
        writer.Write(std::exchange(chunk, {})).IgnoreError();
    });
    return ToGrpc(status.ok() ? writer.Write(chunk) : status);
  }

 private:
  template <typename Reply, typename Handler>
  grpc::Status Answer(const ServerContext& context, Access access, Reply& reply, Handler handle) {
    const absl::StatusOr<v1::Token> caller =
        control_.authorizer().Check(AuthorizationOf(context), access);
    absl::StatusOr<Reply> result = caller.ok() ? handle(*caller) : caller.status();
    if (!result.ok()) return ToGrpc(result.status());
    reply = *std::move(result);
    return grpc::Status::OK;
  }

  ControlPlane& control_;
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> MakeServices(ControlPlane& control) {
  std::vector<std::unique_ptr<grpc::Service>> services;
  services.push_back(std::make_unique<ClusterService>(control));
  services.push_back(std::make_unique<ControlService>(control));
  services.push_back(MakeReflectionService(control.authorizer()));
  return services;
}

}  // namespace sumito
