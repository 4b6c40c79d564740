#include "coordinator/web/api/jobs/annotations.h"

#include <optional>
#include <vector>

#include "coordinator/control/study_calls.h"
#include "coordinator/jobs/annotate/annotate.pb.h"
#include "coordinator/jobs/annotate/annotation.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/trees/imported_games.h"
#include "coordinator/report/game_pgn.h"
#include "coordinator/store/catalog_tables.h"
#include "core/records/transcript.h"

namespace sumito {
namespace {

// They become one stored file.
constexpr uint64_t kMaxGamesFromForm = 500;

absl::StatusOr<v1::JobStatus> JobNumbered(ControlPlane& control, uint64_t id) {
  v1::JobRequest request;
  request.set_id(id);
  return control.GetJob(request);
}

absl::StatusOr<std::string> PgnOfJob(ControlPlane& control, const v1::JobStatus& job) {
  v1::JobRequest request;
  request.set_id(job.id());
  SUMITO_ASSIGN_OR_RETURN(const Pieces<v1::GameRecords> next, control.ExportGames(request));
  std::string pgn;
  for (uint64_t index = 0;;) {
    SUMITO_ASSIGN_OR_RETURN(const std::optional<v1::GameRecords> games, next());
    if (!games) return pgn;
    if (index + games->games_size() > kMaxGamesFromForm) {
      return BadInput("job {} has more than {} games; run `sumito annotate job:{}` instead",
                      job.id(), kMaxGamesFromForm, job.id());
    }
    for (const v1::GameRecord& game : games->games()) {
      SUMITO_ASSIGN_OR_RETURN(const std::string text, StoredGameAsPgn(job, index++, game, {}));
      pgn += text;
    }
  }
}

// Whoever pasted a game can mend it, so one that cannot be read is refused and not skipped.
absl::StatusOr<v1::ImportedGames> ImportPgn(const Variant& variant, std::string pgn) {
  if (variant.rules->info().seats > 2) return BadInput("annotate is for games of two players");
  const RecordDefaults defaults = {.blocked_rule = variant.blocked_rule};
  PgnReader reader{LineReader(ByteStream::OfText("games", std::move(pgn)))};
  reader.KeepSource();
  v1::ImportedGames file;
  file.set_version(kImportedGamesVersion);
  for (GameText text; reader.Next(text);) {
    SUMITO_ASSIGN_OR_RETURN(const GameState played,
                            Within(fmt::format("games, line {}", text.line()),
                                   ReplayTextOf(*variant.rules, text, defaults)));
    ImportMoves(text, played, *file.add_games());
    ImportText(text, defaults.notation, *file.mutable_games()->rbegin());
  }
  SUMITO_RETURN_IF_ERROR(reader.status());
  return file;
}

}  // namespace

absl::Status AddAnnotatedGames(ControlPlane& control, const Parameters& form, FormJob& job) {
  std::string pgn = form.Text("games");
  v1::RuleSet& rules = *job.spec().mutable_conditions()->mutable_rules();
  if (const absl::StatusOr<uint64_t> id = JobInWord("games", Trim(pgn)); id.ok()) {
    SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus source, JobNumbered(control, *id));
    const v1::RuleSet& played = source.spec().conditions().rules();
    if (!rules.game().empty() && rules.game() != played.game())
      return BadInput("job {} is of {}, not {}", *id, played.game(), rules.game());
    rules.set_game(played.game());
    rules.set_blocked(played.blocked());
    SUMITO_ASSIGN_OR_RETURN(pgn, PgnOfJob(control, source));
    job.command += fmt::format(" job:{}", *id);
  } else {
    job.command += " games.pgn";
  }
  job.command += " --out annotated.pgn";
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(rules));
  SUMITO_ASSIGN_OR_RETURN(const v1::ImportedGames file, ImportPgn(variant, std::move(pgn)));
  v1::AnnotateSpec asked;
  SUMITO_ASSIGN_OR_RETURN(*asked.add_games(), control.uploads().Add(file.SerializeAsString()));
  Wrap(asked, *job.spec().mutable_other());
  return absl::OkStatus();
}

absl::StatusOr<std::string> ShowAnnotatedGames(ControlPlane& control, uint64_t job) {
  SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus status, JobNumbered(control, job));
  v1::JobRequest request;
  request.set_id(job);
  const auto read_analyses = [&](std::vector<v1::Analysis>& analyses) -> absl::Status {
    SUMITO_ASSIGN_OR_RETURN(const Pieces<v1::UnitSummaries> next, ExportAnalyses(control, request));
    while (true) {
      SUMITO_ASSIGN_OR_RETURN(const std::optional<v1::UnitSummaries> piece, next());
      if (!piece) return absl::OkStatus();
      for (const v1::UnitSummary& unit : piece->units()) analyses.push_back(unit.analysis());
    }
  };
  const auto read_file = [&](const std::string& sha256) {
    return control.Reading<std::string>(
        [&](Database& database) { return LoadFile(database, sha256); });
  };
  std::string pgn;
  SUMITO_RETURN_IF_ERROR(WriteAnnotatedGames(status, read_analyses, read_file,
                                             [&](std::string_view text) { pgn += text; }));
  return pgn;
}

}  // namespace sumito
