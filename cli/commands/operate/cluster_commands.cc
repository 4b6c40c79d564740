#include <sys/prctl.h>
#include <unistd.h>

#include <filesystem>
#include <thread>

#include "cli/client/interrupt.h"
#include "cli/client/session.h"
#include "cli/commands/commands.h"
#include "cli/inputs/user_cache.h"
#include "cli/output/logging.h"
#include "cli/output/table.h"
#include "coordinator/process/coordinator.h"
#include "coordinator/report/descriptions.h"
#include "coordinator/store/data_directory.h"
#include "core/process/machine.h"
#include "eval/cluster/join_file.h"
#include "worker/client/worker.h"
#include "worker/fit/fit_process.h"

namespace sumito {
namespace {

constexpr std::chrono::milliseconds kSignalPoll{50};

struct CoordinatorCommand {
  GlobalOptions& global;
  CoordinatorOptions options;
  uint16_t workers = 0;

  CommandResult Run() {
    SetUsualLogLevel(LogLevel::kInfo);
    SUMITO_RETURN_IF_ERROR(ChooseSimdLevel().status());
    if (options.certificate_path.empty() != options.key_path.empty())
      return BadInput("--tls-cert and --tls-key go together");
    if (options.webhook.empty() && !options.webhook_secret_path.empty())
      return BadInput("--webhook-secret needs --webhook");
    if (!(options.scheduling.audit_share >= 0 && options.scheduling.audit_share <= 1))
      return BadInput("--audit must be from 0 to 1");
    options.data_directory = global.data;
    CatchInterrupts();
    absl::StatusOr<std::unique_ptr<Coordinator>> coordinator = Coordinator::Start(options);
    // One that was just killed, or a command that only changes the store, lets go in a moment.
    for (int wait = 0; wait < 40 && absl::IsUnavailable(coordinator.status()); ++wait) {
      std::this_thread::sleep_for(kSignalPoll);
      coordinator = Coordinator::Start(options);
    }
    if (!coordinator.ok())
      return absl::IsUnavailable(coordinator.status())
                 ? BadInput("{}", MessageOf(coordinator.status()))
                 : coordinator.status();
    const v1::JoinFile& join = (*coordinator)->join();
    Address bound = *Address::Parse(join.address());
    if (!options.listen.empty()) bound.host = Address::Parse(options.listen)->host;
    if (global.json) {
      PrintJson({{"address", join.address()},
                 {"tls", !join.certificate().empty()},
                 {"dashboard", join.dashboard()}});
    } else {
      fmt::print("Listening on {}{}\n", bound.ToString(),
                 join.certificate().empty() ? "" : " with TLS");
      if (!join.dashboard().empty()) fmt::print("Dashboard at {}\n", join.dashboard());
    }
    std::fflush(stdout);
    (*coordinator)->StartLocalWorkers(workers);
    for (; !WasInterrupted(); std::this_thread::sleep_for(kSignalPoll))
      SUMITO_RETURN_IF_ERROR((*coordinator)->CheckDirectory());
    return kExitOk;
  }
};

void AddCoordinator(const Command& root, GlobalOptions& global) {
  const Command command = root.Subcommand("coordinator", "Run a standing coordinator",
                                          "sumito coordinator --listen 0.0.0.0:7600");
  const std::shared_ptr<CoordinatorCommand> state(new CoordinatorCommand{global});
  CoordinatorOptions& options = state->options;
  command.Text("--listen HOST:PORT",
               "For workers and commands (default: loopback). Elsewhere it uses TLS",
               options.listen);
  command.Text("--http HOST:PORT",
               "For the dashboard, /healthz and /metrics, or off (default: loopback)",
               options.http);
  command.Number("--workers N", "Local worker processes (default 0)", state->workers);
  command.Flag("--tls", "Use TLS on loopback too", options.tls);
  command.Text("--tls-cert FILE", "A certificate in PEM (default: one made for the data directory)",
               options.certificate_path);
  command.Text("--tls-key FILE", "Its key", options.key_path);
  command.Option("--lease TIME", "How long a worker may be silent (default 30s)",
                 [&options](const std::string& text) {
                   const absl::StatusOr<double> seconds = ParseDuration(text);
                   options.scheduling.lease = std::chrono::milliseconds(
                       std::llround(1000 * std::clamp(seconds.value_or(0), 0.2, 86400.0)));
                   return seconds.status();
                 });
  command.Number("--audit X",
                 fmt::format("The share of batches that another worker replays (default {})",
                             options.scheduling.audit_share),
                 options.scheduling.audit_share);
  command.Text("--webhook URL", "Post a signed message here for each job that ends",
               options.webhook);
  command.Text("--webhook-secret FILE",
               "The key that signs them (default: webhook.secret, made in the data directory)",
               options.webhook_secret_path);
  AddLogOptions(command);
  global.AddData(command);
  global.AddJson(command);
  command.OnRun([state] { return state->Run(); });
}

struct WorkerCommand {
  GlobalOptions& global;
  WorkerOptions options = {.threads = 0};
  std::optional<uint64_t> engine_memory_mb;
  SandboxOptions sandbox = SandboxOptions::FromEnvironment();

  std::string UsualCache() const {
    return global.join.empty() ? DataDirectory(global.data).File("cache") : UserCache();
  }

  CommandResult Run() {
    SetUsualLogLevel(LogLevel::kInfo);
    SUMITO_ASSIGN_OR_RETURN(options.policy.level, ChooseSimdLevel());
    if (options.threads < 0 || options.threads > 4096)
      return BadInput("--threads must be from 1 to 4096");
    if (options.threads == 0) options.threads = UsableCores();
    if (options.name.empty()) options.name = ProcessName(getpid());
    if (options.cache_directory.empty()) options.cache_directory = UsualCache();
    if (options.memory_mb == 0) options.memory_mb = UsableMemoryBytes() >> 20;
    const bool remote = !global.join.empty();
    options.fits.shares_files = !remote;
    // Whoever can read the data directory owns the cluster already.
    options.policy.allow_external = options.policy.allow_external || !remote;
    options.policy.engine_memory_mb = engine_memory_mb.value_or(remote ? 4096 : 0);
    sandbox.memory_mb = engine_memory_mb.value_or(sandbox.memory_mb);
    sandbox.hidden = {remote ? global.join : global.data, options.cache_directory};
    options.policy.sandbox = std::make_shared<Sandbox>(sandbox);
    if (remote)
      prctl(PR_SET_DUMPABLE, 0);  // So that an engine cannot read the token out of this process.
    options.locate = [remote, path = global.join,
                      directory = DataDirectory(global.data)]() -> absl::StatusOr<v1::JoinFile> {
      if (remote) return ReadJoinFile(path);
      if (directory.IsServed()) {
        if (auto join = ReadJoinFile(directory.File(kLocalWorkerJoinFile)); join.ok()) return join;
      }
      return absl::UnavailableError("none is running on the data directory");
    };
    AllowManyFiles();
    CatchInterrupts();
    Worker worker(options);
    const InterruptWatch watch([&worker] { worker.Drain(); });
    SUMITO_RETURN_IF_ERROR(worker.Run());
    return kExitOk;
  }
};

void AddWorker(const Command& root, GlobalOptions& global) {
  const Command command = root.Subcommand(
      "worker", "Play games, fit weights and build engines for a coordinator; SIGTERM drains it",
      "sumito worker --join worker.join --allow-external");
  const std::shared_ptr<WorkerCommand> state(new WorkerCommand{global});
  command.Number("--threads N", "Games at once (default: the cores that this process may use)",
                 state->options.threads);
  command.Number("--memory MB",
                 "For all its engines' option.Hash (default: what this process may use)",
                 state->options.memory_mb);
  command.Number("--fit-threads N",
                 "For a fit, where several workers share a machine (default: --threads)",
                 state->options.fit_threads);
  command.Flag("--fits-only", "Take fits, and no games", state->options.fits_only);
  command.Text("--name NAME", "Default: the host and the process id", state->options.name);
  command.Flag("--allow-external", "With --join: run the executables that submitters upload",
               state->options.policy.allow_external);
  command.Option(
      "--engine-memory MB",
      "The most that each may allocate; 0 is no limit (default 4096 with --join or in the sandbox)",
      [state](const std::string& text) {
        state->engine_memory_mb = ParseNumber<uint32_t>(text);
        return state->engine_memory_mb ? absl::OkStatus()
                                       : BadInput("{} is not a whole number", Quote(text));
      });
  command.Text("--cache DIR", "Where they are kept (default ~/.cache/sumito with --join)",
               state->options.cache_directory);
  command.Number("--cache-limit MB",
                 "Past this, what was used longest ago goes; 0 is no limit (default 10240)",
                 state->options.cache_limit_mb);
  command.Flag("--no-sandbox", "Run builds and submitters' engines unconfined",
               state->sandbox.disabled);
  command.Texts("--sandbox-read PATH", "Let them read this too, such as a compiler's folder",
                state->sandbox.readable);
  AddLogOptions(command);
  global.AddAll(command);
  command.OnRun([state] { return state->Run(); });
}

CommandResult ListWorkers(const GlobalOptions& global, const std::string& readmit) {
  SUMITO_ASSIGN_OR_RETURN(
      const auto session,
      Session::Open(global, readmit.empty() ? Session::Need::kRead : Session::Need::kChange));
  if (!readmit.empty()) SUMITO_RETURN_IF_ERROR(session->ReadmitWorker(readmit));
  SUMITO_ASSIGN_OR_RETURN(const v1::WorkerList list, session->ListWorkers());
  Json workers = Json::array();
  Table table({"Worker", "State", ">Threads", "SIMD", ">Games", ">Games/s", ">Busy", ">Faults",
               ">Forfeits", ""});
  for (const v1::WorkerStatus& w : list.workers()) {
    table.Add({w.name(), workers.emplace_back(DescribeWorker(w))["state"],
               std::to_string(w.threads()), w.simd(), Grouped(w.games()),
               fmt::format("{:.1f}", w.games_per_second()), fmt::format("{:.0f}%", 100 * w.busy()),
               std::to_string(w.faults()), Grouped(w.forfeits()), w.quarantine()});
  }
  if (global.json) {
    PrintJson({{"workers", workers}});
  } else {
    workers.empty() ? fmt::print("{}\n", session->is_own() ? "No coordinator is running."
                                                           : "No worker has joined.")
                    : Print(table);
  }
  return kExitOk;
}

}  // namespace

void AddClusterCommands(const Command& root, GlobalOptions& global) {
  AddCoordinator(root, global);
  AddWorker(root, global);

  const Command workers =
      root.Subcommand("workers", "List the workers, with their speed and faults", "sumito workers");
  const auto readmit = std::make_shared<std::string>();
  workers.Text("--readmit NAME", "Let a quarantined worker back", *readmit);
  global.AddAll(workers);
  workers.OnRun([&global, readmit] { return ListWorkers(global, *readmit); });

  const Command backup =
      root.Subcommand("backup", "Copy the store, even while jobs run, into a new data directory",
                      "sumito backup saved-data");
  const auto destination = std::make_shared<std::string>();
  backup.Text("DIR", "Where", *destination);
  backup.Text("--out DIR", "The same", *destination);
  global.AddData(backup);
  global.AddJson(backup);
  backup.OnRun([&global, destination]() -> CommandResult {
    if (destination->empty() || !global.join.empty())
      return BadInput("backup takes a directory to write, and runs on the coordinator's machine");
    SUMITO_RETURN_IF_ERROR(DataDirectory(global.data).BackUp(*destination));
    global.json ? PrintJson({{"backup", *destination}})
                : fmt::print("Backed up; use it with --data {}\n", ShellWord(*destination));
    return kExitOk;
  });

  const Command fit = root.Subcommand(std::string(kFitCommand), "", "");
  const auto folder = std::make_shared<FitFolder>();
  fit.Text("FOLDER", "Where the task is", folder->path).Required();
  fit.OnRun([folder]() -> CommandResult {
    SUMITO_RETURN_IF_ERROR(FitInFolder(*folder));
    return kExitOk;
  });
}

}  // namespace sumito
