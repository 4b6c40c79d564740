#include "coordinator/service/study_service.h"

#include "coordinator/control/study_calls.h"
#include "coordinator/service/calls.h"
#include "coordinator/service/streams.h"
#include "sumito/v1/study_service.grpc.pb.h"

namespace sumito {
namespace {

using StudyBase = v1::Study::WithCallbackMethod_ExportAnalyses<v1::Study::Service>;

class StudyService final : public StudyBase {
 public:
  explicit StudyService(ControlPlane& control) : control_(control) {}

  using StudyBase::ExportAnalyses;
  grpc::ServerWriteReactor<v1::UnitSummaries>* ExportAnalyses(
      grpc::CallbackServerContext* context, const v1::JobRequest* request) override {
    return new PieceWriter<v1::UnitSummaries>(
        pool_, Allowing(control_, *context, Access::kRead),
        [this, request] { return sumito::ExportAnalyses(control_, *request); });
  }

  grpc::Status ListTrees(grpc::ServerContext* context, const v1::Nothing* /*request*/,
                         v1::Report* reply) override {
    return Answer(control_, *context, Access::kRead, *reply,
                  [&](const v1::Token&) { return ReportTrees(control_); });
  }

  grpc::Status ReviewTree(grpc::ServerContext* context, const v1::ReviewRequest* request,
                          v1::Report* reply) override {
    return Answer(control_, *context, Access::kRead, *reply,
                  [&](const v1::Token&) { return ReportTreeReview(control_, *request); });
  }

 private:
  ControlPlane& control_;
  ThreadPool pool_{1};
};

}  // namespace

std::unique_ptr<grpc::Service> MakeStudyService(ControlPlane& control) {
  return std::make_unique<StudyService>(control);
}

}  // namespace sumito
