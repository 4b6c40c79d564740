#include <memory>
#include <string>
#include <vector>

#include "cli/commands/study/game_collection.h"
#include "cli/commands/study/study_client.h"
#include "cli/commands/study/tree_commands.h"
#include "cli/inputs/data_sources.h"
#include "cli/output/table.h"
#include "coordinator/jobs/explore/explore.pb.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/report/job_report.h"
#include "eval/storage/digest.h"

namespace sumito {
namespace {

// An import is a run of the tree's job that analyses nothing, and so needs no worker.
struct ImportCommand {
  GlobalOptions& global;
  std::string name;
  std::vector<std::string> sources;
  GameOptions game;

  CommandResult Run() {
    name = ToUtf8(name);
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRun));
    GameOptions tree = game;
    SUMITO_ASSIGN_OR_RETURN(const bool exists, TakeGameFromTree(*session, name, tree));
    if (exists) game.rules = tree.rules;
    if (exists && !game.HasStart()) game.fen = tree.fen;
    GameCollection games(game, /*with_text=*/false);
    for (const std::string& source : sources) {
      const std::optional<uint64_t> job = JobNamedBy(source);
      SUMITO_RETURN_IF_ERROR(job ? games.AddJob(*session, *job) : games.AddFile(source));
    }
    if (games.games() == 0) return BadInput("no game can be imported, of {}", games.skipped());
    SUMITO_ASSIGN_OR_RETURN(const v1::SubmitRequest request, MakeRequest(*session, games));
    SUMITO_ASSIGN_OR_RETURN(v1::JobStatus job, session->Submit(request));
    while (job.state() == v1::RUNNING) {
      SUMITO_ASSIGN_OR_RETURN(job, session->WaitForJob(job.id(), 1000));
    }
    if (job.state() != v1::DONE)
      return Failure("job {} is {}: {}", job.id(), StateName(job), job.error());
    const std::string& root = job.spec().openings().start();
    if (const uint64_t others = games.games() - games.GamesFrom(root); others > 0) {
      Note(fmt::format("games that do not start from the tree's root, {}: {} of {}", root,
                       Grouped(others), Grouped(games.games())));
    }
    Report(job, games);
    return kExitOk;
  }

  absl::StatusOr<v1::SubmitRequest> MakeRequest(Session& session,
                                                const GameCollection& games) const {
    GameOptions root = games.UsualGame();
    if (game.HasStart()) root = {root.rules, game.layout, game.fen};
    SUMITO_ASSIGN_OR_RETURN(const Variant variant, root.ToVariant());
    SUMITO_ASSIGN_OR_RETURN(const Position start, root.Start(variant));
    v1::SubmitRequest request;
    request.set_request_id(SecretHex(16));
    // The first run that analyses anything replaces it.
    request.add_engines()->set_name("material");
    v1::JobSpec& spec = *request.mutable_spec();
    *spec.mutable_conditions()->mutable_rules() = root.rules;
    spec.mutable_openings()->set_start(variant.rules->FormatPosition(start));
    spec.set_command(ToUtf8(global.command_line));
    spec.mutable_explore()->set_name(name);
    for (const std::string& file : games.Files()) {
      SUMITO_ASSIGN_OR_RETURN(*spec.mutable_explore()->add_games(), session.Upload(file));
    }
    return request;
  }

  void Report(const v1::JobStatus& job, const GameCollection& games) const {
    const auto result = Unwrap<v1::ExploreResult>(job.result());
    const v1::ExploreResult::Imported& now = result.imported();
    const uint64_t duplicates = games.games() - now.newest_games();
    if (global.json) {
      return PrintJson({{"job", job.id()},
                        {"seconds", job.seconds()},
                        {"name", result.name()},
                        {"games", now.newest_games()},
                        {"skipped", games.skipped() + duplicates},
                        {"duplicates", duplicates},
                        {"total_games", now.games()},
                        {"positions", now.positions()}});
    }
    Document report;
    report.Line("Added {} games. The tree {} has {}, which reach {} positions.",
                Grouped(now.newest_games()), result.name(), Grouped(now.games()),
                Grouped(now.positions()));
    if (games.skipped() + duplicates > 0) {
      report.Line("Skipped {} that it had already, and {} that cannot be used.",
                  Grouped(duplicates), Grouped(games.skipped()));
    }
    Print(report);
  }
};

}  // namespace

void AddBookImport(const Command& book, GlobalOptions& global) {
  const Command command = book.Subcommand("import", "Count the moves of real games in a tree",
                                          "sumito book import main games.pgn");
  const std::shared_ptr<ImportCommand> job(new ImportCommand{global});
  command.Text("NAME", "The tree, which is made if need be", job->name).Required();
  command.Texts("GAMES", "Files of PGN or APGN, or stored jobs as job:ID", job->sources).Required();
  command.Group("For records that do not say, and for a new tree's root");
  job->game.AddTo(command);
  job->game.AddNotation(command);
  global.AddAll(command);
  command.OnRun([job] { return job->Run(); });
}

}  // namespace sumito
