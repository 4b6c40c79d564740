#include "cli/client/job_runner.h"
#include "cli/commands/commands.h"
#include "cli/commands/play/sprt_options.h"
#include "cli/inputs/cuteataxx_settings.h"
#include "cli/inputs/local_engines.h"
#include "cli/output/table.h"
#include "eval/records/limits.h"
#include "worker/uai/uai_player.h"

namespace sumito {
namespace {

constexpr const char* kUsualMatchLimit = "2000 nodes, or 1+0.01 with a UAI engine";

std::shared_ptr<JobRunner> TwoEngineJob(const Command& command, GlobalOptions& global) {
  const auto job = std::make_shared<JobRunner>(global);
  job->engines.resize(2);
  command
      .Text("A",
            "The engine under test: a name, a weights file, a UAI executable or git:REPO@REF, then "
            "any ,key=value",
            job->engines[0])
      .Required();
  command.Text("B", "The one that it is measured against", job->engines[1]).Required();
  command.OnRun([job] { return job->Run(); });
  return job;
}

void AddMatch(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("match", "Play a fixed number of games between two engines",
                      "sumito match default material --games 1000 --nodes 2000");
  const auto job = TwoEngineJob(command, global);
  v1::MatchSpec* match = job->spec.mutable_match();
  command.Positive("--games N", "How many, in colour-swapped pairs (default 1000)", match,
                   &v1::MatchSpec::set_games);
  command.Positive("--until-elo95 X",
                   "Play until the 95% interval is ± this many Elo; --games is then the most",
                   match, &v1::MatchSpec::set_until_elo95);
  command.OnRun([job, match] {
    if (match->games() == 0 && match->until_elo95() == 0) match->set_games(1000);
    return job->Run();
  });
  job->AddPlayOptions(command, kUsualMatchLimit);
}

void AddSprt(const Command& root, GlobalOptions& global) {
  const Command command = root.Subcommand(
      "sprt", "Play until it is clear whether A is stronger: exit 0 if so, 1 if not",
      "sumito sprt ./new ./old --elo0 0 --elo1 5 --tc 8+0.08");
  const auto job = TwoEngineJob(command, global);
  AddSprtOptions(command, job->spec.mutable_match()->mutable_sprt());
  command.Positive("--max-games N", "Give up after this many, with exit status 4",
                   job->spec.mutable_match(), &v1::MatchSpec::set_games);
  command.Option("--then-tc CLOCK", "If it passes, run it again on this clock",
                 [match = job->spec.mutable_match()](const std::string& text) -> absl::Status {
                   SUMITO_ASSIGN_OR_RETURN(*match->mutable_then(), ParseLimit("tc", text));
                   return absl::OkStatus();
                 });
  job->AddPlayOptions(command, kUsualMatchLimit);
}

// Gives an engine those of the file's shared options that it declares.
absl::StatusOr<Settings> WithSharedOptions(const CuteataxxSettings::Engine& engine,
                                           const Settings& shared, const GlobalOptions& global) {
  if (shared.empty() || engine.base.find('/') == std::string::npos) return engine.overrides;
  SUMITO_ASSIGN_OR_RETURN(const auto local, LocalEngines::Open(global.data));
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of({}));
  SUMITO_ASSIGN_OR_RETURN(const v1::EngineRequest request,
                          MakeEngineRequest(engine.base, engine.overrides, local->sources()));
  SUMITO_ASSIGN_OR_RETURN(const v1::Engine resolved, local->Resolve(request, *variant.rules));
  SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<Player> player,
                          local->MakePlayer(resolved, *variant.rules));
  Settings overrides;
  SUMITO_RETURN_IF_ERROR(player->NewGame({variant, {}, 0, overrides, 60'000}).status());
  const auto* external = dynamic_cast<const UaiPlayer*>(player.get());
  for (const v1::Setting& option : shared) {
    if (external != nullptr && FindOption(external->declared(), option.name()) != nullptr) {
      AddSetting(overrides, "option." + option.name(), option.value());
    } else {
      Note(fmt::format("{} does not declare the shared option {}, so it is not given it",
                       resolved.name(), Quote(option.name())));
    }
  }
  overrides.MergeFrom(engine.overrides);
  return overrides;
}

CommandResult RunCuteataxx(JobRunner& job, const std::string& path, const GlobalOptions& global) {
  if (!job.engines.empty()) return BadInput("--cuteataxx names the engines itself");
  SUMITO_ASSIGN_OR_RETURN(CuteataxxSettings settings, ReadCuteataxxSettings(path));
  for (const std::string& note : settings.notes) Note(note);
  if (!settings.unused_keys.empty())
    Note(fmt::format("{}: these keys are not used: {}", path, Join(settings.unused_keys, ", ")));
  if (IsSet(job.spec.conditions().limit())) settings.spec.mutable_conditions()->clear_limit();
  job.spec.clear_tournament();
  job.spec.MergeFrom(settings.spec);
  if (job.book.empty()) job.book = settings.book;
  if (job.outputs["pgn"].empty() && !settings.pgn.empty()) {
    job.outputs.flags["pgn"] = settings.pgn;
    if (settings.append_pgn) job.outputs.flags["pgn-append"] = "yes";
  }
  if (!job.workers && settings.concurrency > 0) job.workers = settings.concurrency;
  for (CuteataxxSettings::Engine& engine : settings.engines) {
    SUMITO_ASSIGN_OR_RETURN(engine.overrides,
                            WithSharedOptions(engine, settings.shared_options, global));
  }
  job.complete_request = [engines = std::move(settings.engines)](
                             const EngineSources& sources,
                             v1::SubmitRequest& request) -> absl::Status {
    for (const CuteataxxSettings::Engine& engine : engines) {
      SUMITO_ASSIGN_OR_RETURN(*request.add_engines(),
                              MakeEngineRequest(engine.base, engine.overrides, sources));
    }
    return absl::OkStatus();
  };
  return job.Run();
}

void AddTournament(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("tournament", "Play many engines against each other",
                      "sumito tournament default material greedy --format round-robin --games 200");
  const auto job = std::make_shared<JobRunner>(global);
  const auto settings = std::make_shared<std::string>();
  v1::TournamentSpec* tournament = job->spec.mutable_tournament();
  tournament->set_games(100);
  command.Texts("ENGINE", "Who plays; in a gauntlet the first meets all the others", job->engines);
  command.Choice("--format", {"round-robin", "gauntlet", "swiss"}, "Default round-robin",
                 [tournament](int choice) {
                   tournament->set_format(static_cast<v1::TournamentSpec::Format>(choice));
                 });
  command.Positive("--games N", "For each pairing (default 100)", tournament,
                   &v1::TournamentSpec::set_games);
  command.Positive("--rounds N", "For swiss (default: enough to find a winner)", tournament,
                   &v1::TournamentSpec::set_rounds);
  command.Choice("--scoring", {"games", "federation"},
                 "With federation, Abalone's marble points and time bonus",
                 [tournament](int choice) { tournament->set_federation_scoring(choice == 1); });
  command.Text("--cuteataxx FILE", "Run a cuteataxx settings file", *settings);
  job->AddPlayOptions(command, kUsualMatchLimit);
  command.OnRun([job, settings, &global] {
    return settings->empty() ? job->Run() : RunCuteataxx(*job, *settings, global);
  });
}

void AddBisect(const Command& root, GlobalOptions& global) {
  const Command command = root.Subcommand(
      "bisect", "Find which of a line of versions lost strength", "sumito bisect git:.@v1.0..main");
  const auto job = std::make_shared<JobRunner>(global);
  v1::BisectSpec* bisect = job->spec.mutable_bisect();
  command.Texts("ENGINE", "The versions, oldest first, or git:REPO@GOOD..BAD", job->engines)
      .Required();
  command.Positive("--elo X", "The least loss to look for (default 50)", bisect,
                   &v1::BisectSpec::set_elo);
  command.Positive("--confidence X", "How sure to be (default 0.97)", bisect,
                   &v1::BisectSpec::set_confidence);
  command.Positive("--max-games N", "Give up after this many, with exit status 4 (default 100000)",
                   bisect, &v1::BisectSpec::set_max_games);
  command.Positive("--lag N",
                   "Pairs in play at once (default: 32 for a quick search, from 64 with builds, or "
                   "else from 1024)",
                   &job->spec, &v1::JobSpec::set_lag);
  job->AddPlayOptions(command, kUsualMatchLimit);
  command.OnRun([job] { return job->Run(); });
}

}  // namespace

void AddMatchCommands(const Command& root, GlobalOptions& global) {
  for (const auto add : {AddMatch, AddSprt, AddTournament, AddBisect}) add(root, global);
}

}  // namespace sumito
