#include "coordinator/service/grpc_services.h"

#include "coordinator/service/calls.h"
#include "coordinator/service/reflection.h"
#include "coordinator/service/store_service.h"
#include "coordinator/service/streams.h"
#include "coordinator/service/study_service.h"
#include "coordinator/service/worker_stream.h"
#include "sumito/v1/services.grpc.pb.h"

namespace sumito {
namespace {

using grpc::ServerContext;

using grpc::CallbackServerContext;

// For each service, to read what its streams send.
constexpr size_t kStreamThreads = 8;

class ClusterService final : public v1::Cluster::CallbackService {
 public:
  explicit ClusterService(ControlPlane& control) : control_(control) {}

  WorkerReactor* Work(CallbackServerContext* context) override {
    return OpenWorkerStream(*context, control_);
  }

  grpc::ServerWriteReactor<v1::FileChunk>* Download(CallbackServerContext* context,
                                                    const v1::FileRequest* request) override {
    return new PieceWriter<v1::FileChunk>(pool_, Allowing(control_, *context, Access::kDownload),
                                          [this, request] { return control_.Download(*request); });
  }

  grpc::ServerReadReactor<v1::FileChunk>* Deposit(CallbackServerContext* context,
                                                  v1::FileRequest* reply) override {
    return new UploadReader(pool_, Allowing(control_, *context, Access::kWork), control_.uploads(),
                            *reply);
  }

 private:
  ControlPlane& control_;
  ThreadPool pool_{kStreamThreads};
};

using ControlBase =
    v1::Control::WithCallbackMethod_Upload<v1::Control::WithCallbackMethod_ExportGames<
        v1::Control::WithCallbackMethod_ExportTree<v1::Control::Service>>>;

class ControlService final : public ControlBase {
 public:
  explicit ControlService(ControlPlane& control) : control_(control) {}

// A unary call that goes straight to the control plane's method of the same name.
#define SUMITO_FORWARD(Method, Request, Reply, access)                                      \
  grpc::Status Method(ServerContext* context, const v1::Request* request, v1::Reply* reply) \
      override {                                                                            \
    return Answer(control_, *context, Access::access, *reply,                               \
                  [&](const v1::Token&) { return control_.Method(*request); });             \
  }
  SUMITO_FORWARD(SetAlias, AliasRequest, Nothing, kSubmit)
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

// The same for a submitter's call, whose effect depends on who makes it.
#define SUMITO_FORWARD_WITH_CALLER(Method, Request, Reply)                                     \
  grpc::Status Method(ServerContext* context, const v1::Request* request, v1::Reply* reply)    \
      override {                                                                               \
    return Answer(control_, *context, Access::kSubmit, *reply,                                 \
                  [&](const v1::Token& caller) { return control_.Method(*request, caller); }); \
  }
  SUMITO_FORWARD_WITH_CALLER(Submit, SubmitRequest, JobStatus)
  SUMITO_FORWARD_WITH_CALLER(ChangeJob, ChangeJobRequest, JobStatus)
  SUMITO_FORWARD_WITH_CALLER(AddEngine, AddEngineRequest, NamedEngine)
#undef SUMITO_FORWARD_WITH_CALLER

  using ControlBase::Upload;
  grpc::ServerReadReactor<v1::FileChunk>* Upload(CallbackServerContext* context,
                                                 v1::FileRequest* reply) override {
    return new UploadReader(pool_, Allowing(control_, *context, Access::kSubmit),
                            control_.uploads(), *reply);
  }

  using ControlBase::ExportGames;
  grpc::ServerWriteReactor<v1::GameRecords>* ExportGames(CallbackServerContext* context,
                                                         const v1::JobRequest* request) override {
    return new PieceWriter<v1::GameRecords>(
        pool_, Allowing(control_, *context, Access::kRead),
        [this, request] { return control_.ExportGames(*request); });
  }

  using ControlBase::ExportTree;
  grpc::ServerWriteReactor<v1::FileChunk>* ExportTree(
      CallbackServerContext* context, const v1::TreeExportRequest* request) override {
    return new PieceWriter<v1::FileChunk>(
        pool_, Allowing(control_, *context, Access::kRead),
        [this, request] { return control_.ExportTree(*request); });
  }

 private:
  ControlPlane& control_;
  ThreadPool pool_{kStreamThreads};
};

}  // namespace

std::vector<std::unique_ptr<grpc::Service>> MakeServices(ControlPlane& control) {
  std::vector<std::unique_ptr<grpc::Service>> services;
  services.push_back(std::make_unique<ClusterService>(control));
  services.push_back(MakeStoreService(control));
  services.push_back(MakeStudyService(control));
  services.push_back(std::make_unique<ControlService>(control));
  services.push_back(MakeReflectionService(control.authorizer()));
  return services;
}

}  // namespace sumito
