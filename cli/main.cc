#include <malloc.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "absl/debugging/failure_signal_handler.h"
#include "absl/debugging/symbolize.h"
#include "absl/synchronization/mutex.h"
#include "cli/commands/commands.h"
#include "cli/output/failure.h"
#include "cli/output/logging.h"

namespace sumito {
namespace {

CommandResult Run(const std::vector<std::string>& arguments, bool& json) {
  const char* data = std::getenv("SUMITO_DATA");
  GlobalOptions global = {.data = data != nullptr && *data != '\0' ? data : "sumito-data",
                          .command_line = "sumito"};
  for (const std::string& argument : arguments) global.command_line += " " + ShellWord(argument);
  CommandResult result = RunCommandLine(arguments, [&](const Command& root) {
    global.AddAll(root);
    AddCommands(root, global, arguments);
  });
  // A line that cannot be parsed sets no option.
  json = global.json || std::ranges::count(arguments, "--json") > 0;
  return result;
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

// Each batch takes thousands of small messages, and frees them all at once.
void TuneAllocator() {
  // From the fast bins, they would all have to be merged again at the next large request.
  mallopt(M_MXFAST, 0);
  // Keep their pages for the next batch. The thresholds are the most that glibc itself moves to.
  mallopt(M_TOP_PAD, 4 << 20);
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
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
  sumito::TuneAllocator();
  bool json = false;
  try {
    sumito::StartLogging();
    const sumito::CommandResult result = sumito::Run({argv + 1, argv + argc}, json);
    if (!result.ok()) sumito::PrintFailure(result.status(), json);
    if (std::fflush(stdout) != 0 && errno != EPIPE)
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    return sumito::ExitStatusOf(result);
  } catch (const std::exception& error) {
    if (errno != EPIPE) sumito::PrintFailure(absl::InternalError(error.what()), json);
    return sumito::kExitFailed;
  }
}
