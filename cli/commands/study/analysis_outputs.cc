#include "cli/commands/study/analysis_outputs.h"

#include <span>
#include <vector>

#include "cli/commands/study/study_client.h"
#include "coordinator/jobs/analyse/analyse_job.h"
#include "coordinator/jobs/analyse/lines.h"
#include "coordinator/jobs/annotate/annotate.pb.h"
#include "coordinator/jobs/annotate/annotation.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/trees/imported_games.h"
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
  if (job.state() != v1::DONE)
    return BadInput("job {} has not finished, so its games cannot be written yet", job.id());
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(job.spec().conditions().rules()));
  std::vector<v1::Analysis> analyses;
  SUMITO_RETURN_IF_ERROR(ForEachAnalysis(session, job.id(), [&](const v1::Analysis& analysis) {
    analyses.push_back(analysis);
    return absl::OkStatus();
  }));
  SUMITO_ASSIGN_OR_RETURN(AtomicFile out, AtomicFile::Create(path));
  std::span<const v1::Analysis> rest = analyses;
  const auto asked = Unwrap<v1::AnnotateSpec>(job.spec().other());
  for (const std::string& sha256 : asked.games()) {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes, session.Download(sha256));
    SUMITO_ASSIGN_OR_RETURN(const v1::ImportedGames file, ParseImportedGames(bytes));
    for (const v1::ImportedGames::Game& record : file.games()) {
      if (record.start().empty()) {
        out.Write(record.text());
        continue;
      }
      SUMITO_ASSIGN_OR_RETURN(const GameState game, ReplayImported(variant, record));
      if (rest.size() < game.moves().size()) return Failure("job {} lacks some moves", job.id());
      SUMITO_ASSIGN_OR_RETURN(const std::string text, AnnotateRecord(record, game, rest));
      out.Write(text);
      rest = rest.subspan(game.moves().size());
    }
  }
  return out.Commit();
}

}  // namespace sumito
