#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "absl/debugging/failure_signal_handler.h"
#include "absl/debugging/symbolize.h"
#include "absl/synchronization/mutex.h"
#include "cli/commands/commands.h"
#include "cli/output/logging.h"

namespace sumito {
namespace {

ExitStatus ExitStatusOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kPermissionDenied:
    case absl::StatusCode::kUnauthenticated:
      return kExitBadInput;
    default:
      return kExitFailed;
  }
}

CommandResult Run(const std::vector<std::string>& arguments) {
  const char* data = std::getenv("SUMITO_DATA");
  GlobalOptions global = {.data = data != nullptr && *data != '\0' ? data : "sumito-data",
                          .command_line = "sumito"};
  for (const std::string& argument : arguments) global.command_line += " " + ShellWord(argument);
  return RunCommandLine(arguments, [&](const Command& root) {
    global.AddAll(root);
    for (const auto add :
         {AddTuningCommands, AddChoosingCommands, AddDataCommands, AddMatchCommands,
          AddRatingCommands, AddExploreCommands, AddBookCommands, AddEngineCommands,
          AddJobsCommands, AddClusterCommands, AddVerifyCommand, AddDashboardCommand,
          AddTokenCommands, AddCoreCommands, AddReplayCommand, AddPlayCommand}) {
      add(root, global);
    }
  });
}

// Makes a crash print its signal and stack before the process dies of it.
void ReportCrashes(const char* program) {
  absl::InitializeSymbolizer(program);
  // Abseil counts SIGTERM as a crash, but it is how a process is asked to stop.
  struct sigaction on_terminate{};
  sigaction(SIGTERM, nullptr, &on_terminate);
  absl::FailureSignalHandlerOptions options;
  options.call_previous_handler = true;  // A sanitizer's, which says more.
  absl::InstallFailureSignalHandler(options);
  sigaction(SIGTERM, &on_terminate, nullptr);
}

}  // namespace
}  // namespace sumito

int main(int argc, char** argv) {
  sumito::ReportCrashes(argv[0]);
  // A closed pipe and a full disk are errors to report, not reasons to die.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Debian's Abseil checks the order of every lock that gRPC takes, which is slow with many
  // workers.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  try {
    sumito::StartLogging();
    const sumito::CommandResult result = sumito::Run({argv + 1, argv + argc});
    if (std::fflush(stdout) != 0 && errno != EPIPE)
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    if (result.ok()) return *result;
    std::fprintf(stderr, "sumito: %s\n", sumito::MessageOf(result.status()).c_str());
    return sumito::ExitStatusOf(result.status());
  } catch (const std::exception& error) {
    if (errno != EPIPE) std::fprintf(stderr, "sumito: %s\n", error.what());
    return sumito::kExitFailed;
  }
}
