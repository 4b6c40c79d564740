// The commands that choose by play: tune, spsa and race.
#include "cli/client/job_runner.h"
#include "cli/commands/commands.h"
#include "cli/inputs/option_arguments.h"
#include "cli/inputs/spsa_parameters.h"
#include "cli/output/table.h"
#include "coordinator/jobs/job_kind.h"
#include "coordinator/jobs/race/race.pb.h"
#include "coordinator/jobs/results/typed.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

constexpr const char* kUsualTuningLimit = "2000 nodes, or 1+0.01 for UAI engines";

// What `tune` and `spsa` share.
struct TuningCommand {
  explicit TuningCommand(GlobalOptions& options_of_all) : global(options_of_all), job(global) {
    test.mutable_sprt()->set_elo1(10);
    test.set_games(40'000);
  }

  void AddOptionFlag(const Command& command) {
    command
        .Option("--option NAME[=LO:HI]", "One to tune, over its declared range or this one",
                [this](const std::string& text) -> absl::Status {
                  SUMITO_ASSIGN_OR_RETURN(*options.Add(), ParseOptionArgument(text));
                  return absl::OkStatus();
                })
        .Repeated();
  }

  void AddLastFlags(const Command& command) {
    command.Positive("--lag N",
                     "Pairs in play at once, each planned without the others' results (default: "
                     "from --games)",
                     &job.spec, &v1::JobSpec::set_lag);
    command.Flag("--sprt", "Then test the result against the starting point", confirm);
    command.Number("--elo0 X", "That test's normalized bounds (default 0)", test.mutable_sprt(),
                   &v1::SprtBounds::set_elo0);
    command.Number("--elo1 X", "... (default 10)", test.mutable_sprt(), &v1::SprtBounds::set_elo1);
    job.AddPlayOptions(command, kUsualTuningLimit);
  }

  // Takes types, ranges and starts from the engine.
  absl::Status CompleteFromEngine(bool all) {
    if (job.engines.size() != 1) return BadInput("name one engine, not {}", job.engines.size());
    SUMITO_ASSIGN_OR_RETURN(Session * session, job.Connect());
    SUMITO_ASSIGN_OR_RETURN(const TunableEngine found,
                            InspectEngine(job.engines[0], job.game.rules, *session, global.data));
    const v1::Limit& limit = LimitFor(found.engine, job.spec.conditions());
    const bool timed = IsSet(limit) ? IsTimed(limit) : found.engine.has_external();
    if (all) AddAllOptions(found.options, found.engine.has_built_in(), timed, options);
    return CompleteOptions(found.options, options);
  }

  GlobalOptions& global;
  JobRunner job;
  TunedOptions options;
  bool confirm = false;
  v1::MatchSpec test;
};

CommandResult RunTune(TuningCommand& command, v1::TuneSpec tune) {
  if (tune.extends() == 0) SUMITO_RETURN_IF_ERROR(command.CompleteFromEngine(tune.all()));
  *tune.mutable_options() = command.options;
  if (command.confirm) *tune.mutable_test() = command.test;
  Wrap(tune, *command.job.spec.mutable_other());
  return command.job.Run();
}

void AddTune(const Command& root, GlobalOptions& global) {
  const Command command = root.Subcommand(
      "tune", "Find the best values of an engine's options, with error bars",
      "sumito tune default --option lmp_base=1:20 --option rfp_margin --games 4000");
  const auto shared = std::make_shared<TuningCommand>(global);
  const auto tune = std::make_shared<v1::TuneSpec>();
  command.Texts("ENGINE", "Whose options", shared->job.engines);
  shared->AddOptionFlag(command);
  command.Flag("--all", "Tune every option that can change its strength",
               [tune] { tune->set_all(true); });
  command.Positive("--games N", "How many in all", tune.get(), &v1::TuneSpec::set_games).Required();
  command.Positive("--check-games N", "How many of them measure the gain (default a tenth)",
                   tune.get(), &v1::TuneSpec::set_check_games);
  command.Positive("--extend JOB", "Go on from this tune, with its engine, options and games",
                   tune.get(), &v1::TuneSpec::set_extends);
  command.Text("--name NAME", "Register the tuned engine as this (default tune<job>)",
               *tune->mutable_name());
  shared->AddLastFlags(command);
  command.OnRun([shared, tune] { return RunTune(*shared, *tune); });
}

CommandResult RunSpsa(TuningCommand& command, const std::string& path) {
  v1::SpsaSpec& spsa = *command.job.spec.mutable_spsa();
  if (path.empty() && command.options.empty())
    return BadInput("say what to tune, with --option NAME or --params FILE");
  if (!path.empty()) {
    std::vector<std::string> notes;
    SUMITO_ASSIGN_OR_RETURN(const auto read, ReadSpsaParameters(path, notes));
    for (const std::string& note : notes) Note(note);
    spsa.mutable_parameters()->Assign(read.begin(), read.end());
  }
  if (!command.options.empty()) {
    SUMITO_RETURN_IF_ERROR(command.CompleteFromEngine(/*all=*/false));
    SUMITO_RETURN_IF_ERROR(AddSpsaParameters(command.options, spsa));
  }
  if (command.confirm) *spsa.mutable_test() = command.test;
  return command.job.Run();
}

void AddSpsa(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("spsa", "Tune an engine's options by fishtest's method",
                      "sumito spsa default --params search.csv --games 20000 --sprt");
  const auto shared = std::make_shared<TuningCommand>(global);
  const auto path = std::make_shared<std::string>();
  v1::SpsaSpec* spsa = shared->job.spec.mutable_spsa();
  command.Texts("ENGINE", "Whose options", shared->job.engines).Required();
  command.Text("--params FILE",
               "Lines of name,start,min,max,c_end,r_end, as for fishtest or OpenBench", *path);
  shared->AddOptionFlag(command);
  command.Positive("--games N", "How many in all", spsa, &v1::SpsaSpec::set_games).Required();
  command.Text("--name NAME", "Register the tuned engine as this (default spsa<job>)",
               *spsa->mutable_name());
  shared->AddLastFlags(command);
  command.OnRun([shared, path] { return RunSpsa(*shared, *path); });
}

// Replaces each engine by one for each value of KEY=a,b,c.
absl::Status Vary(const std::string& variation, std::vector<std::string>& engines) {
  const size_t equals = variation.find('=');
  const std::vector<std::string_view> values =
      Split(std::string_view(variation).substr(equals + 1), ',');
  if (equals == std::string::npos || equals == 0 || values.size() < 2 ||
      std::ranges::any_of(values, [](std::string_view value) { return Trim(value).empty(); })) {
    return BadInput(
        "--vary takes a key and two values or more, as in option.lmp_base=3,5,8, not {}",
        Quote(variation));
  }
  if (engines.size() * values.size() > kMaxJobEngines)
    return BadInput("--vary makes more than the limit of {} engines", kMaxJobEngines);
  std::vector<std::string> varied;
  for (const std::string& engine : engines) {
    for (const std::string_view value : values)
      varied.push_back(fmt::format("{},{}={}", engine, variation.substr(0, equals), Trim(value)));
  }
  engines = std::move(varied);
  return absl::OkStatus();
}

void AddRace(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("race", "Find the strongest of several engines, in few games",
                      "sumito race default --vary option.lmp_base=2,5,10,20");
  const auto job = std::make_shared<JobRunner>(global);
  const auto race = std::make_shared<v1::RaceSpec>();
  const auto variations = std::make_shared<std::vector<std::string>>();
  command.Texts("ENGINE", "The candidates", job->engines).Required();
  command
      .Option("--vary KEY=A,B", "Make a candidate of each engine for each value of an override",
              [variations](const std::string& text) {
                variations->push_back(text);
                return absl::OkStatus();
              })
      .Repeated();
  command.Positive("--margin X", "Stop once the leader is within this Elo of the best (default 10)",
                   race.get(), &v1::RaceSpec::set_margin);
  command.Positive("--confidence P", "How sure to be of that (default 0.95)", race.get(),
                   &v1::RaceSpec::set_confidence);
  command.Positive("--games N", "Give up after this many, with exit status 4", race.get(),
                   &v1::RaceSpec::set_games);
  command.Positive("--lag N", "Pairs in play at once (default: from the field and the margin)",
                   &job->spec, &v1::JobSpec::set_lag);
  job->time_margin_flag = "--time-margin";
  job->AddPlayOptions(command, kUsualTuningLimit);
  command.OnRun([job, race, variations]() -> CommandResult {
    for (const std::string& variation : *variations)
      SUMITO_RETURN_IF_ERROR(Vary(variation, job->engines));
    Wrap(*race, *job->spec.mutable_other());
    return job->Run();
  });
}

}  // namespace

void AddChoosingCommands(const Command& root, GlobalOptions& global) {
  for (const auto add : {AddTune, AddSpsa, AddRace}) add(root, global);
}

}  // namespace sumito
