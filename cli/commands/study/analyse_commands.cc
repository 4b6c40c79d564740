#include "cli/client/job_runner.h"
#include "cli/commands/commands.h"
#include "cli/commands/study/game_collection.h"
#include "cli/inputs/data_sources.h"
#include "cli/parsing/output_files.h"
#include "coordinator/jobs/analyse/analyse.pb.h"
#include "coordinator/jobs/annotate/annotate.pb.h"
#include "coordinator/jobs/results/typed.h"

namespace sumito {
namespace {

void AddAnalyse(const Command& root, GlobalOptions& global) {
  const Command command = root.Subcommand("analyse", "Find the best moves of a position",
                                          "sumito analyse default --line \"g2 a2\" --multipv 3");
  const auto job = std::make_shared<JobRunner>(global);
  const auto asked = std::make_shared<v1::AnalyseSpec>();
  job->engines = {"default"};
  command.Text("ENGINE", "Who analyses (default: default)", job->engines[0]);
  command.Text("--line MOVES", "Moves to play first", *asked->mutable_line());
  command.Text("--book FILE", "Every position of this book instead", job->book);
  command.Positive("--multipv N", "How many moves get a line (default 1)", asked.get(),
                   &v1::AnalyseSpec::set_multipv);
  command.Text("--searchmoves MOVES", "Choose among these only", *asked->mutable_searchmoves());
  command.Flag("--no-pruning", "Search every move to the same depth, as minimax does",
               [asked] { asked->set_full_width(true); });
  job->AddPlayOptions(command, "1000000 nodes, or 200 ms for a UAI engine",
                      /*with_openings=*/false);
  command.OnRun([job, asked] {
    // These name a way to make openings, and here only a file will do.
    if (job->book == "default" || job->book == "random") job->book.insert(0, "./");
    asked->set_line(ToUtf8(asked->line()));
    asked->set_searchmoves(ToUtf8(asked->searchmoves()));
    Wrap(*asked, *job->spec.mutable_other());
    return job->Run();
  });
}

CommandResult Annotate(JobRunner& job, const std::string& source) {
  SUMITO_RETURN_IF_ERROR(CheckEnding(job.outputs["pgn"], "games", {".pgn"}));
  GameCollection games(job.game, /*with_text=*/true);
  if (const std::optional<uint64_t> id = JobNamedBy(source)) {
    SUMITO_ASSIGN_OR_RETURN(Session * session, job.Connect());
    SUMITO_RETURN_IF_ERROR(games.AddJob(*session, *id));
  } else {
    SUMITO_RETURN_IF_ERROR(games.AddFile(source));
  }
  if (games.games() == 0) return BadInput("{}: no game can be read", source);
  job.game = {.rules = games.UsualGame().rules};
  job.complete_request = [&](const EngineSources& sources,
                             v1::SubmitRequest& request) -> absl::Status {
    v1::AnnotateSpec asked;
    for (const std::string& file : games.Files()) {
      SUMITO_ASSIGN_OR_RETURN(*asked.add_games(), sources.upload(file));
    }
    Wrap(asked, *request.mutable_spec()->mutable_other());
    return absl::OkStatus();
  };
  return job.Run();
}

void AddAnnotate(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("annotate", "Write games back with scores, marks and better moves",
                      "sumito annotate games.pgn --out annotated.pgn");
  const auto job = std::make_shared<JobRunner>(global);
  const auto source = std::make_shared<std::string>();
  job->engines = {"default"};
  command.Text("GAMES", "A file of PGN or APGN, or a stored job as job:ID", *source).Required();
  command.Text("--out FILE", "Where to write", job->outputs.flags["pgn"]).Required();
  command.Text("--engine ENGINE", "Who analyses (default: default)", job->engines[0]);
  job->game.AddNotation(command);
  job->AddPlayOptions(command, "50000 nodes, or 20 ms for a UAI engine", /*with_openings=*/false);
  command.OnRun([job, source] { return Annotate(*job, *source); });
}

}  // namespace

void AddAnalyseCommands(const Command& root, GlobalOptions& global) {
  AddAnalyse(root, global);
  AddAnnotate(root, global);
}

}  // namespace sumito
