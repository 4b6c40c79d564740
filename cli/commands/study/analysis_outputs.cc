#include "cli/commands/study/analysis_outputs.h"

#include <vector>

#include "cli/commands/study/study_client.h"
#include "coordinator/jobs/analyse/analyse_job.h"
#include "coordinator/jobs/analyse/lines.h"
#include "coordinator/jobs/annotate/annotate.pb.h"
#include "coordinator/jobs/annotate/annotation.h"
#include "coordinator/jobs/results/typed.h"
#include "core/files/files.h"

namespace sumito {

absl::Status CompleteAnalysis(Session& session, v1::JobStatus& job) {
  auto result = Unwrap<v1::AnalyseResult>(job.result());
  if (std::cmp_equal(result.analysed(), result.positions_size())) return absl::OkStatus();
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(job.spec().conditions().rules()));
  SUMITO_ASSIGN_OR_RETURN(const std::string book, session.Download(job.spec().openings().book()));
  SUMITO_ASSIGN_OR_RETURN(const std::vector<Position> positions,
                          PositionsToAnalyse(job.spec(), variant, book));
  result.clear_positions();
  SUMITO_RETURN_IF_ERROR(ForEachAnalysis(session, job.id(), [&](const v1::Analysis& analysis) {
    const Position& position = positions.at(result.positions_size());
    *result.add_positions() = DescribeLines(*variant.rules, position, analysis);
    return absl::OkStatus();
  }));
  Wrap(result, *job.mutable_result());
  return absl::OkStatus();
}

bool IsAnnotation(const v1::JobStatus& job) { return Holds<v1::AnnotateSpec>(job.spec().other()); }

absl::Status WriteAnnotated(Session& session, const v1::JobStatus& job, const std::string& path) {
  const auto read_analyses = [&](std::vector<v1::Analysis>& analyses) {
    return ForEachAnalysis(session, job.id(), [&](const v1::Analysis& analysis) {
      analyses.push_back(analysis);
      return absl::OkStatus();
    });
  };
  SUMITO_ASSIGN_OR_RETURN(AtomicFile out, AtomicFile::Create(path));
  SUMITO_RETURN_IF_ERROR(WriteAnnotatedGames(
      job, read_analyses, [&](const std::string& sha256) { return session.Download(sha256); },
      [&](std::string_view text) { out.Write(text); }));
  return out.Commit();
}

}  // namespace sumito
