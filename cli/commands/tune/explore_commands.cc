#include "cli/client/job_runner.h"
#include "cli/commands/commands.h"
#include "cli/output/table.h"

namespace sumito {
namespace {

void AddExplore(const Command& root, GlobalOptions& global) {
  const Command command = root.Subcommand("explore", "Grow a stored opening tree",
                                          "sumito explore default --positions 100000 --name main");
  const auto job = std::make_shared<JobRunner>(global);
  v1::ExploreSpec* explore = job->spec.mutable_explore();
  job->engines = {"default"};
  command.Text("ENGINE", "Who analyses (default: default)", job->engines[0]);
  command.Positive("--positions N", "How many the tree should have in all", explore,
                   &v1::ExploreSpec::set_positions);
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
  job->AddPlayOptions(command, "5000 nodes", /*with_openings=*/false);
  command.OnRun([job] { return job->Run(); });
}

CommandResult ReportLayouts(JobRunner& job) {
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, job.game.ToVariant());
  if (job.detached() || job.game.HasStart())
    return BadInput(
        "layouts plays every layout in turn, so it takes no --detach, --layout or --fen");
  Json rows = Json::array();
  Table table(
      {"Layout", ">First player's Elo", ">±", ">Draws", ">±", ">Plies", ">±", ">At ply limit"});
  for (const Layout& layout : variant.rules->info().layouts) {
    job.game.layout = layout.name;
    job.spec.set_title(std::string(layout.name));
    SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus played, job.SubmitAndWait());
    if (played.state() != v1::DONE) return job.Conclude(played);
    const Json report = ParseJson(played.report_json());
    const auto games = static_cast<double>(played.games());
    const double score = report["first_player_score"];
    const double margin = report["first_player_score95"];
    const double elo = EloOfScore(score, variant.sides());
    const double elo95 = (EloOfScore(score + margin, variant.sides()) -
                          EloOfScore(score - margin, variant.sides())) /
                         2;
    const double draws = report["draws"].get<double>() / games;
    const double stalled = report["terminations"].value("ply limit", 0.0) / games;
    rows.push_back({{"layout", layout.name},
                    {"job", played.id()},
                    {"games", played.games()},
                    {"elo", elo},
                    {"elo95", elo95},
                    {"draw_rate", draws},
                    {"draw_rate95", ShareMargin(draws, games)},
                    {"plies", report["plies"]},
                    {"plies95", report["plies95"]},
                    {"ply_limit_rate", stalled}});
    table.Add({std::string(layout.name), fmt::format("{:+.0f}", elo), fmt::format("{:.0f}", elo95),
               fmt::format("{:.1f}%", 100 * draws),
               fmt::format("{:.1f}", 100 * ShareMargin(draws, games)),
               fmt::format("{:.0f}", report["plies"].get<double>()),
               fmt::format("{:.1f}", report["plies95"].get<double>()),
               fmt::format("{:.1f}%", 100 * stalled)});
  }
  job.json() ? PrintJson({{"game", variant.rules->name()}, {"layouts", rows}}) : table.Print();
  return kExitOk;
}

void AddLayouts(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("layouts", "Measure first-player advantage, draws and length in every layout",
                      "sumito layouts --game abalone --games 400");
  const auto job = std::make_shared<JobRunner>(global);
  job->engines = {"default"};
  job->spec.mutable_selfplay()->set_games(400);
  job->spec.mutable_openings()->set_random_plies(4);
  command.Text("ENGINE", "Who plays both sides (default: default)", job->engines[0]);
  command.Positive("--games N", "For each layout (default 400)", job->spec.mutable_selfplay(),
                   &v1::SelfPlaySpec::set_games);
  command.Positive("--random-plies N", "Random moves that make the games differ (default 4)",
                   job->spec.mutable_openings(), &v1::Openings::set_random_plies);
  job->AddPlayOptions(command, "2000 nodes", /*with_openings=*/false);
  command.OnRun([job] { return ReportLayouts(*job); });
}

}  // namespace

void AddExploreCommands(const Command& root, GlobalOptions& global) {
  AddExplore(root, global);
  AddLayouts(root, global);
}

}  // namespace sumito
