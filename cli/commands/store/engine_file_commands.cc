#include <algorithm>
#include <memory>
#include <string>

#include "cli/client/job_runner.h"
#include "cli/client/store_calls.h"
#include "cli/commands/store/store_commands.h"
#include "cli/inputs/engine_file.h"
#include "cli/output/table.h"
#include "cli/parsing/output_files.h"
#include "coordinator/report/descriptions.h"

namespace sumito {
namespace {

struct EngineFileCommand {
  GlobalOptions& global;
  std::string name;
  std::string path;
  std::string game;

  void Report(std::string_view verb, const v1::NamedEngine& named) const {
    global.json ? PrintJson(DescribeEngine(named))
                : fmt::print("{} {} ({})\n", verb, Printable(named.engine().name()),
                             named.engine().identity().substr(0, 12));
  }

  // A registered one comes as it is stored, even if it would now play under a later search.
  absl::StatusOr<v1::NamedEngine> Find(Session& session) const {
    SUMITO_ASSIGN_OR_RETURN(const v1::EngineList list, session.ListEngines());
    for (const v1::NamedEngine& named : list.engines()) {
      if (named.engine().name() == name || std::ranges::count(named.aliases(), name) > 0)
        return named;
    }
    v1::AddEngineRequest request;
    request.set_game(game);
    SUMITO_ASSIGN_OR_RETURN(*request.mutable_engine(),
                            ParseEngineArgument(name, SourcesOf(session)));
    return session.ResolveEngine(request);
  }

  CommandResult Export() const {
    SUMITO_RETURN_IF_ERROR(CheckEnding(path, "an engine", {".engine"}));
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
    SUMITO_ASSIGN_OR_RETURN(v1::NamedEngine named, Find(*session));
    named.clear_aliases();
    named.clear_builds();
    SUMITO_RETURN_IF_ERROR(WriteEngineFile(
        path, named, [&](const std::string& sha256) { return session->Download(sha256); }));
    Report("Exported", named);
    return kExitOk;
  }

  // Uploads are stored only once an engine refers to them, so a bad file leaves nothing behind.
  CommandResult Import() const {
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kChange));
    SUMITO_ASSIGN_OR_RETURN(v1::NamedEngine named,
                            ReadEngineFile(path, [&](std::string_view bytes) {
                              return session->Upload(bytes).status();
                            }));
    if (name.empty() && named.engine().name().find_first_of(",/") != std::string::npos) {
      return BadInput("{}: its engine, {}, was never registered; give it a --name", path,
                      Quote(named.engine().name()));
    }
    if (!name.empty()) named.mutable_engine()->set_name(ToUtf8(name));
    const absl::StatusOr<v1::NamedEngine> imported = ImportEngine(*session, named);
    if (absl::IsAlreadyExists(imported.status()))
      return BadInput("{}: {} (--name gives it another)", path, MessageOf(imported.status()));
    SUMITO_RETURN_IF_ERROR(Within(path, imported.status()));
    Report("Imported", *imported);
    return kExitOk;
  }

  CommandResult Remove() const {
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kChange));
    SUMITO_ASSIGN_OR_RETURN(const v1::NamedEngine removed, RemoveEngine(*session, name));
    Report("Removed", removed);
    return kExitOk;
  }
};

}  // namespace

void AddEngineFileCommands(const Command& engine, GlobalOptions& global) {
  const std::shared_ptr<EngineFileCommand> state(new EngineFileCommand{global});

  const Command exporting =
      engine.Subcommand("export", "Write an engine with its files, options and lineage",
                        "sumito engine export base --out base.engine");
  exporting.Text("ENGINE", "Which", state->name).Required();
  exporting.Text("--out FILE", "Where", state->path).Required();
  exporting.Text("--game NAME", "The game, where the engine does not say (default ataxx)",
                 state->game);
  global.AddAll(exporting);
  exporting.OnRun([state] { return state->Export(); });

  const Command importing = engine.Subcommand("import", "Register an exported engine, as it was",
                                              "sumito engine import base.engine");
  importing.Text("FILE", "From `engine export`", state->path).Required();
  importing.Text("--name NAME", "Instead of the name that it had", state->name);
  global.AddAll(importing);
  importing.OnRun([state] { return state->Import(); });

  const Command removing = engine.Subcommand(
      "remove", "Forget an engine that nothing needs any more", "sumito engine remove base");
  removing.Text("NAME", "Which", state->name).Required();
  global.AddAll(removing);
  removing.OnRun([state] { return state->Remove(); });
}

}  // namespace sumito
