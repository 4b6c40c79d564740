#include "coordinator/control/study_calls.h"

#include <algorithm>
#include <optional>

#include "coordinator/catalog/trees/tree_list.h"
#include "coordinator/catalog/trees/tree_review.h"
#include "coordinator/report/json.h"
#include "coordinator/store/batch_log.h"

namespace sumito {
namespace {

constexpr size_t kAnalysesPieceBytes = 128 << 10;

absl::StatusOr<v1::UnitSummaries> ReadAnalyses(Database& database, uint64_t job, uint64_t next,
                                               uint64_t end) {
  v1::UnitSummaries piece;
  size_t bytes = 0;
  ScanSummaries(database, job, next, [&](uint64_t unit, v1::UnitSummaries& row) {
    for (v1::UnitSummary& summary : *row.mutable_units()) {
      if (unit++ != next || next == end || bytes >= kAnalysesPieceBytes) continue;
      bytes += summary.ByteSizeLong();
      *piece.add_units() = std::move(summary);
      ++next;
    }
    return unit == next && next < end;
  });
  SUMITO_RETURN_IF_ERROR(database.error());
  if (piece.units().empty())
    return Failure("some units of job {} were removed while it was exported", job);
  return piece;
}

v1::Report ReportWith(const google::protobuf::Message& result) {
  v1::Report report;
  report.set_json(DumpJson(ToJson(result)));
  return report;
}

}  // namespace

absl::StatusOr<Pieces<v1::UnitSummaries>> ExportAnalyses(ControlPlane& control,
                                                         const v1::JobRequest& request) {
  v1::JobRequest at_once;
  at_once.set_id(request.id());
  SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus job, control.GetJob(at_once));
  return [&control, id = job.id(), end = job.units(),
          next = uint64_t{0}]() mutable -> absl::StatusOr<std::optional<v1::UnitSummaries>> {
    if (next == end) return std::nullopt;
    SUMITO_ASSIGN_OR_RETURN(v1::UnitSummaries piece,
                            control.Reading<v1::UnitSummaries>([&](Database& database) {
                              return ReadAnalyses(database, id, next, end);
                            }));
    next += piece.units_size();
    return std::optional(std::move(piece));
  };
}

absl::StatusOr<v1::Report> ReportTrees(const ControlPlane& control) {
  SUMITO_ASSIGN_OR_RETURN(
      const v1::TreeList trees,
      control.Reading<v1::TreeList>([](Database& database) { return ListStoredTrees(database); }));
  return ReportWith(trees);
}

absl::StatusOr<v1::Report> ReportTreeReview(const ControlPlane& control,
                                            const v1::ReviewRequest& request) {
  return control.Reading<v1::Report>([&](Database& database) -> absl::StatusOr<v1::Report> {
    SUMITO_ASSIGN_OR_RETURN(const StoredTree tree, StoredTree::Open(database, request.name()));
    SUMITO_ASSIGN_OR_RETURN(const v1::TreeReview review, ReviewTree(tree, request));
    return ReportWith(review);
  });
}

}  // namespace sumito
