#include <thread>

#include "cli/client/interrupt.h"
#include "cli/client/session.h"
#include "cli/commands/commands.h"
#include "cli/output/table.h"
#include "coordinator/process/coordinator.h"
#include "eval/cluster/join_file.h"

namespace sumito {
namespace {

struct DashboardCommand {
  GlobalOptions& global;
  std::string http = "127.0.0.1:0";

  void PrintLink(const std::string& link, bool live) const {
    global.json ? PrintJson({{"dashboard", link}, {"live", live}})
                : fmt::print("Dashboard at {}\n", link);
    std::fflush(stdout);
  }

  // The running coordinator's, or empty if there is none that serves one.
  absl::StatusOr<std::string> LiveLink() const {
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
    SUMITO_RETURN_IF_ERROR(session->ListWorkers().status());  // The store must be readable.
    return session->dashboard();
  }

  CommandResult Run() const {
    SUMITO_ASSIGN_OR_RETURN(const Address address, Address::Parse(http));
    if (!address.IsLoopback()) {
      return BadInput(
          "this command serves only loopback; `sumito coordinator --http {}` serves other "
          "machines, with TLS and tokens",
          http);
    }
    SUMITO_ASSIGN_OR_RETURN(const std::string live, LiveLink());
    if (!live.empty()) {
      PrintLink(live, true);
      return kExitOk;
    }
    CatchInterrupts();
    SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<Coordinator> reader,
                            Coordinator::Start({.kind = CoordinatorOptions::Kind::kReader,
                                                .data_directory = global.data,
                                                .http = http}));
    PrintLink(reader->join().dashboard(), false);
    if (!global.json) Note(fmt::format("showing {}, to read only; Ctrl-C stops", global.data));
    while (!WasInterrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return kExitOk;
  }
};

}  // namespace

void AddDashboardCommand(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("dashboard", "Look at jobs, ratings, games and openings in a browser",
                      "sumito dashboard --http 7601");
  const std::shared_ptr<DashboardCommand> state(new DashboardCommand{global});
  command.Text("--http HOST:PORT",
               "Where on loopback to serve, if no coordinator does (default: any port)",
               state->http);
  global.AddData(command);
  global.AddJson(command);
  command.OnRun([state] { return state->Run(); });
}

}  // namespace sumito
