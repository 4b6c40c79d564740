#include "coordinator/service/store_service.h"

#include "coordinator/control/exports/exports.h"
#include "coordinator/control/upkeep/engine_moves.h"
#include "coordinator/control/upkeep/housekeeping.h"
#include "coordinator/service/calls.h"
#include "coordinator/service/streams.h"
#include "sumito/v1/store_service.grpc.pb.h"

namespace sumito {
namespace {

constexpr size_t kExportThreads = 4;

using StoreBase =
    v1::Store::WithCallbackMethod_ExportTable<v1::Store::WithCallbackMethod_ExportSamples<
        v1::Store::WithCallbackMethod_ConvertGames<v1::Store::Service>>>;

class StoreService final : public StoreBase {
 public:
  explicit StoreService(ControlPlane& control) : control_(control) {}

  using StoreBase::ExportTable;
  grpc::ServerWriteReactor<v1::TablePiece>* ExportTable(grpc::CallbackServerContext* context,
                                                        const v1::TableRequest* request) override {
    return new PieceWriter<v1::TablePiece>(
        pool_, Allowing(control_, *context, Access::kRead),
        [this, request] { return sumito::ExportTable(control_, *request); });
  }

  using StoreBase::ExportSamples;
  grpc::ServerWriteReactor<v1::FileChunk>* ExportSamples(grpc::CallbackServerContext* context,
                                                         const v1::JobRequest* request) override {
    return new PieceWriter<v1::FileChunk>(
        pool_, Allowing(control_, *context, Access::kRead),
        [this, request] { return sumito::ExportSamples(control_, *request); });
  }

  using StoreBase::ConvertGames;
  grpc::ServerWriteReactor<v1::FileChunk>* ConvertGames(
      grpc::CallbackServerContext* context, const v1::GamesToConvert* request) override {
    return new PieceWriter<v1::FileChunk>(pool_, Allowing(control_, *context, Access::kSubmit),
                                          [request] { return sumito::ConvertGames(*request); });
  }

  grpc::Status MeasureJobs(grpc::ServerContext* context, const v1::JobIds* request,
                           v1::JobSizes* reply) override {
    return Answer(control_, *context, Access::kRead, *reply,
                  [&](const v1::Token&) { return sumito::MeasureJobs(control_, *request); });
  }

  grpc::Status ImportEngine(grpc::ServerContext* context, const v1::NamedEngine* request,
                            v1::NamedEngine* reply) override {
    return Answer(control_, *context, Access::kSubmit, *reply, [&](const v1::Token& caller) {
      return sumito::ImportEngine(control_, *request, caller);
    });
  }

  grpc::Status RemoveEngine(grpc::ServerContext* context, const v1::EngineName* request,
                            v1::NamedEngine* reply) override {
    return Answer(control_, *context, Access::kOwn, *reply,
                  [&](const v1::Token&) { return sumito::RemoveEngine(control_, *request); });
  }

  grpc::Status Prune(grpc::ServerContext* context, const v1::PruneRequest* request,
                     v1::PruneReport* reply) override {
    return Answer(control_, *context, Access::kOwn, *reply,
                  [&](const v1::Token&) { return sumito::Prune(control_, *request); });
  }

 private:
  ControlPlane& control_;
  ThreadPool pool_{kExportThreads};
};

}  // namespace

std::unique_ptr<grpc::Service> MakeStoreService(ControlPlane& control) {
  return std::make_unique<StoreService>(control);
}

}  // namespace sumito
