#include "cli/client/job_runner.h"
#include "cli/commands/commands.h"
#include "cli/commands/study/study_client.h"
#include "coordinator/jobs/layouts/layouts.pb.h"
#include "coordinator/jobs/results/typed.h"

namespace sumito {
namespace {

CommandResult Explore(JobRunner& job) {
  const v1::ExploreSpec& explore = job.spec.explore();
  bool exists = false;
  if (!explore.name().empty()) {
    SUMITO_ASSIGN_OR_RETURN(Session * session, job.Connect());
    const absl::StatusOr<bool> found = TakeGameFromTree(*session, explore.name(), job.game);
    // A coordinator of the first release lists no trees, and would pass over the later options.
    const bool plain = !explore.has_line() && !explore.follow_games() && !explore.solve();
    if (!found.ok() && !plain) return found.status();
    exists = found.value_or(false);
  }
  if (explore.follow_games() && !exists)
    return BadInput(
        "--follow-games needs the --name of a tree that `sumito book import` has filled");
  return job.Run();
}

void AddExplore(const Command& root, GlobalOptions& global) {
  const Command command = root.Subcommand("explore", "Grow a stored opening tree",
                                          "sumito explore default --positions 100000 --name main");
  const auto job = std::make_shared<JobRunner>(global);
  v1::ExploreSpec* explore = job->spec.mutable_explore();
  job->engines = {"default"};
  command.Text("ENGINE", "Who analyses (default: default)", job->engines[0]);
  command.Positive("--positions N",
                   "How many the tree should have in all or, with any of the next three options, "
                   "how many to analyse",
                   explore, &v1::ExploreSpec::set_positions);
  command.Option("--line MOVES", "Work under this line, and search it again if the engine is new",
                 [explore](const std::string& text) {
                   explore->set_line(ToUtf8(text));
                   return absl::OkStatus();
                 });
  command.Flag("--follow-games", "Take the positions of the imported games, the most played first",
               [explore] { explore->set_follow_games(true); });
  command.Flag("--solve", "Work toward a proof", [explore] { explore->set_solve(true); });
  command.Text("--name NAME", "The tree; one that exists grows further (default tree<job>)",
               *explore->mutable_name());
  command.Positive("--max-ply N", "Go no deeper", explore, &v1::ExploreSpec::set_max_ply);
  command.Positive("--breadth N",
                   "The score that a line may give away for each ply less (default 40)", explore,
                   &v1::ExploreSpec::set_breadth);
  command.Flag("--exhaustive", "Take every position up to --max-ply",
               [explore] { explore->set_exhaustive(true); });
  command.Number("--playouts N", "Games to play from each position", explore,
                 &v1::ExploreSpec::set_playouts);
  command.Positive("--lag N",
                   "The most positions that are still out when more are planned (default 4096)",
                   &job->spec, &v1::JobSpec::set_lag);
  command.Positive("--cache MB", "The memory for the tree; the rest goes to disk (default 1024)",
                   explore, &v1::ExploreSpec::set_cache_mb);
  job->AddPlayOptions(command, "5000 nodes", /*with_openings=*/false);
  command.OnRun([job] { return Explore(*job); });
}

void AddLayouts(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("layouts", "Measure first-player advantage, draws and length in every layout",
                      "sumito layouts --game abalone --games 400");
  const auto job = std::make_shared<JobRunner>(global);
  job->engines = {"default"};
  const auto layouts = std::make_shared<v1::LayoutsSpec>();
  layouts->set_games(400);
  command.Text("ENGINE", "Who plays both sides (default: default)", job->engines[0]);
  command.Positive("--games N", "For each layout (default 400)", layouts.get(),
                   &v1::LayoutsSpec::set_games);
  command.Positive("--random-plies N", "Random moves that make the games differ (default 4)",
                   job->spec.mutable_openings(), &v1::Openings::set_random_plies);
  job->AddPlayOptions(command, "2000 nodes", /*with_openings=*/false);
  command.OnRun([job, layouts] {
    Wrap(*layouts, *job->spec.mutable_other());
    return job->Run();
  });
}

}  // namespace

void AddExploreCommands(const Command& root, GlobalOptions& global) {
  AddExplore(root, global);
  AddLayouts(root, global);
}

}  // namespace sumito
