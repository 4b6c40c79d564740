#include "cli/commands/study/study_client.h"

#include <algorithm>

#include "coordinator/report/json.h"
#include "sumito/v1/study_service.grpc.pb.h"
#include "worker/client/channel.h"

namespace sumito {
namespace {

template <typename Result, typename Request, typename Method>
absl::StatusOr<Result> CallStudy(Session& session, Method method, const Request& request) {
  v1::Report report;
  SUMITO_RETURN_IF_ERROR(session.CallWith([&](const std::shared_ptr<grpc::Channel>& channel,
                                              grpc::ClientContext& context) {
    const grpc::Status status = (*v1::Study::NewStub(channel).*method)(&context, request, &report);
    return status.error_code() != grpc::UNIMPLEMENTED
               ? FromGrpc(status)
               : absl::UnimplementedError("the coordinator is too old for this; upgrade it");
  }));
  return ParseResult<Result>(report.json());
}

}  // namespace

absl::Status ForEachAnalysis(Session& session, uint64_t job,
                             absl::FunctionRef<absl::Status(const v1::Analysis&)> take) {
  v1::JobRequest request;
  request.set_id(job);
  uint64_t taken = 0;
  return session.CallWith(
      [&](const std::shared_ptr<grpc::Channel>& channel, grpc::ClientContext& context) {
        v1::Study::Stub stub(channel);
        const auto stream = stub.ExportAnalyses(&context, request);
        absl::Status status;
        // A call that is tried again starts from the first unit.
        uint64_t unit = 0;
        for (v1::UnitSummaries piece; status.ok() && stream->Read(&piece);) {
          for (int i = 0; status.ok() && i < piece.units_size(); ++i) {
            if (unit++ < taken) continue;
            ++taken;
            status = take(piece.units(i).analysis());
          }
        }
        if (!status.ok()) context.TryCancel();
        status.Update(FromGrpc(stream->Finish()));
        return status;
      });
}

absl::StatusOr<v1::TreeList> FetchTrees(Session& session) {
  return CallStudy<v1::TreeList>(session, &v1::Study::Stub::ListTrees, v1::Nothing());
}

absl::StatusOr<v1::TreeReview> FetchReview(Session& session, const v1::ReviewRequest& request) {
  return CallStudy<v1::TreeReview>(session, &v1::Study::Stub::ReviewTree, request);
}

absl::StatusOr<bool> TakeGameFromTree(Session& session, const std::string& name,
                                      GameOptions& game) {
  SUMITO_ASSIGN_OR_RETURN(const v1::TreeList list, FetchTrees(session));
  const auto tree = std::ranges::find(list.trees(), name, &v1::TreeList::Tree::name);
  if (tree == list.trees().end()) return false;
  if (game.rules.game().empty()) game.rules.set_game(tree->game());
  if (game.rules.game() != tree->game()) return true;
  if (game.rules.blocked().empty()) game.rules.set_blocked(tree->blocked());
  if (game.rules.max_plies() == 0) game.rules.set_max_plies(tree->max_plies());
  if (!game.HasStart()) game.fen = tree->fen();
  return true;
}

}  // namespace sumito
