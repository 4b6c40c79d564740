#include <filesystem>

#include "cli/client/job_runner.h"
#include "cli/commands/commands.h"
#include "cli/commands/tune/fit_options.h"
#include "cli/inputs/data_sources.h"
#include "cli/output/table.h"
#include "eval/fit/fit.h"

namespace sumito {
namespace {

void AddTrain(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("train", "Learn an evaluation: self-play, fit, gate, rate, repeat",
                      "sumito train --game ataxx --budget 10m --name mine");
  const auto job = std::make_shared<JobRunner>(global);
  v1::TrainSpec* train = job->spec.mutable_train();
  job->engines = {"material"};
  command.Text("--from ENGINE", "Where to start (default material)", job->engines[0]);
  command.Option("--budget TIME", "Stop after about this long, as in 10m",
                 [train](const std::string& text) {
                   const absl::StatusOr<double> seconds = ParseDuration(text);
                   train->set_budget_seconds(seconds.value_or(0));
                   return seconds.status();
                 });
  command.Positive("--generations N", "Stop after this many (default 12, without a budget)", train,
                   &v1::TrainSpec::set_generations);
  command.Text("--name NAME", "Versions are registered as NAME-g1 and so on, and the best as NAME",
               *train->mutable_name());
  command.Text("--out FILE", "Write the best weights", job->outputs.flags["out"]);
  command.Positive("--games N",
                   "Self-play games in each generation (default: growing with the run)", train,
                   &v1::TrainSpec::set_games);
  command.Positive("--gate-games N", "The most games in a gating match", train,
                   &v1::TrainSpec::set_gate_games);
  command.Positive("--window N",
                   "Generations that each fit learns from (default 4, or more for an nnue)", train,
                   &v1::TrainSpec::set_window);
  command.Positive("--max-nodes N",
                   "How far self-play's node limit may rise (default 10 times --nodes)", train,
                   &v1::TrainSpec::set_max_nodes);
  AddFitOptions(command, train->mutable_fit());
  job->AddPlayOptions(command, "400 nodes");
  command.OnRun([job] { return job->Run(); });
}

void AddSelfPlay(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("selfplay", "Play an engine against itself for training data",
                      "sumito selfplay default --games 10000 --nodes 1000 --out games.data");
  const auto job = std::make_shared<JobRunner>(global);
  job->engines = {"default"};
  job->spec.mutable_selfplay()->set_games(1000);
  command.Text("ENGINE", "Who plays (default: default)", job->engines[0]);
  command.Positive("--games N", "How many (default 1000)", job->spec.mutable_selfplay(),
                   &v1::SelfPlaySpec::set_games);
  job->outputs.AddDataOptions(command);
  job->AddPlayOptions(command, "2000 nodes");
  command.OnRun([job] { return job->Run(); });
}

// Reads each file through, so that bad data is refused before anything is stored.
absl::Status AddDataSources(const std::vector<std::string>& sources, JobRunner& job,
                            PipeCopies& copies) {
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, job.game.ToVariant());
  v1::FitSpec& fit = *job.spec.mutable_fit();
  for (const std::string& source : sources) {
    if (const std::optional<uint64_t> id = JobNamedBy(source)) {
      fit.add_data()->set_job(*id);
      continue;
    }
    SUMITO_ASSIGN_OR_RETURN(const std::string path, copies.Rereadable(source));
    const bool copied = path != std::filesystem::absolute(source);
    const absl::Status checked =
        CheckDataFile(copied ? path : source, *variant.rules, fit.settings());
    SUMITO_RETURN_IF_ERROR(copied ? Within(source, checked) : checked);
    fit.add_data()->set_path(path);
  }
  return absl::OkStatus();
}

void AddFit(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("fit", "Fit weights to data",
                      "sumito fit games.data --game ataxx --model patterns --out new.weights");
  const auto job = std::make_shared<JobRunner>(global);
  const auto sources = std::make_shared<std::vector<std::string>>();
  v1::FitSpec* fit = job->spec.mutable_fit();
  job->engines = {"material"};
  command.Texts("DATA", "Files, or stored jobs as job:ID", *sources).Required();
  command.Text("--game NAME", "The data's game (default ataxx)", *job->game.rules.mutable_game());
  command.Text("--out FILE", "Write the weights; a .json or .h file gets the named terms",
               job->outputs.flags["out"]);
  command.Text("--export FILE", "Also write the named terms, as .json or .h",
               job->outputs.flags["export"]);
  command.Text("--name NAME", "Register the result as an engine", *fit->mutable_name());
  command.Text("--from ENGINE", "Start from its weights, and keep its search options",
               job->engines[0]);
  AddFitOptions(command, fit->mutable_settings());
  command.Positive("--scale X", "For linear: the sum at which the odds are e to 1 (default 400)",
                   fit->mutable_settings(), &v1::FitSettings::set_scale);
  job->AddJobOptions(command);
  command.OnRun([job, sources, &global]() -> CommandResult {
    PipeCopies copies(global.data);
    SUMITO_RETURN_IF_ERROR(AddDataSources(*sources, *job, copies));
    CommandResult result = job->Run();
    if (result.ok() && (*result == kExitInterrupted || job->detached())) copies.Keep();
    return result;
  });
}

}  // namespace

void AddTuningCommands(const Command& root, GlobalOptions& global) {
  for (const auto add : {AddTrain, AddSelfPlay, AddFit}) add(root, global);
}

}  // namespace sumito
