#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/client/job_runner.h"
#include "cli/commands/commands.h"
#include "cli/commands/store/store_commands.h"
#include "cli/inputs/local_engines.h"
#include "cli/output/table.h"
#include "cli/output/term_export.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/report/commits.h"
#include "coordinator/report/descriptions.h"
#include "eval/models/weights.h"
#include "worker/uai/engine_check.h"

namespace sumito {
namespace {

void PrintBuild(const v1::Build& build) {
  fmt::print(
      "\nBuilt for {} by {} on {}, in {}: {}\n{}", Printable(build.machine()),
      Printable(build.worker()), FormatDate(build.created_unix(), "%F %R"),
      FormatSeconds(build.seconds()),
      build.error().empty() ? fmt::format("bench {}", build.bench()) : Printable(build.error()),
      PrintableLines(build.log()));
}

struct EngineCommand {
  GlobalOptions& global;
  v1::AddEngineRequest request;
  std::string engine;
  std::vector<std::string> files;
  std::vector<std::string> arguments;
  std::string family;
  std::string parent;
  v1::AliasRequest alias;
  bool removes_alias = false;
  std::string out;
  std::string csv;
  uint32_t timeout_ms = 5000;

  CommandResult Add() {
    for (const std::string& file : files) engine += ",file=" + file;
    for (const std::string& argument : arguments) engine += ",arg=" + argument;
    if (!family.empty()) engine += ",family=" + family;
    if (!parent.empty()) engine += ",parent=" + parent;
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kChange));
    SUMITO_ASSIGN_OR_RETURN(*request.mutable_engine(),
                            ParseEngineArgument(engine, SourcesOf(*session)));
    request.set_name(ToUtf8(request.name()));
    SUMITO_ASSIGN_OR_RETURN(const v1::NamedEngine added, session->AddEngine(request));
    global.json ? PrintJson(DescribeEngine(added))
                : fmt::print("Registered {} ({})\n", added.engine().name(),
                             added.engine().identity().substr(0, 12));
    return kExitOk;
  }

  CommandResult Alias() {
    if (removes_alias != alias.name().empty())
      return BadInput("give the engine's name, or --remove");
    alias.set_alias(ToUtf8(alias.alias()));
    alias.set_name(ToUtf8(alias.name()));
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kChange));
    SUMITO_RETURN_IF_ERROR(session->SetAlias(alias));
    global.json ? PrintJson({{"alias", alias.alias()},
                             {"name", removes_alias ? Json() : Json(alias.name())}})
                : fmt::print("{} is {}\n", alias.alias(),
                             removes_alias ? "removed" : "now " + Printable(alias.name()));
    return kExitOk;
  }

  CommandResult List() const {
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
    SUMITO_ASSIGN_OR_RETURN(const v1::EngineList list, session->ListEngines());
    Json engines = Json::array();
    Table table({"Name", "Kind", "Game", "Identity", "Family", "From", "Added", "Aliases"});
    for (const char* name : {"default", "material", "greedy", "random"})
      table.Add({name, "built in", "any"});
    for (const v1::NamedEngine& named : list.engines()) {
      const Json& json = engines.emplace_back(DescribeEngine(named));
      table.Add({json["name"], json["kind"], json.value("game", "any"),
                 named.engine().identity().substr(0, 12), named.engine().lineage().family(),
                 named.parent(), FormatDate(named.created_unix(), "%F %R"),
                 fmt::format("{}", fmt::join(named.aliases(), ", "))});
    }
    SUMITO_RETURN_IF_ERROR(WriteCsv(csv, global.json, engines,
                                    {"name", "kind", "game", "identity", "family", "parent", "job",
                                     "created", "aliases", "options"}));
    if (global.json) {
      PrintJson({{"engines", engines}});
    } else if (csv != "-") {
      Print(table);
    }
    return kExitOk;
  }

  CommandResult Show() {
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
    SUMITO_ASSIGN_OR_RETURN(*request.mutable_engine(),
                            ParseEngineArgument(engine, SourcesOf(*session)));
    SUMITO_ASSIGN_OR_RETURN(const v1::NamedEngine named, session->ResolveEngine(request));
    const std::string& sha256 = named.engine().built_in().weights();
    const absl::StatusOr<std::string> weights =
        sha256.empty() ? BadInput("{} has no weights", Quote(engine)) : session->Download(sha256);
    if (!sha256.empty()) SUMITO_RETURN_IF_ERROR(weights.status());
    if (!out.empty())
      SUMITO_RETURN_IF_ERROR(weights.ok() ? WriteWeightsAs(out, *weights, named.engine().built_in())
                                          : weights.status());
    Json json = DescribeEngine(named);
    json.update(DescribeWeights(weights.value_or("")));
    if (global.json) {
      PrintJson(json);
      return kExitOk;
    }
    if (json.contains("created")) json["created"] = FormatDate(named.created_unix(), "%F %R");
    if (json.contains("commit")) json["commit"] = FormatCommit(named.engine().lineage().commit());
    for (const auto& [key, value] : json.items()) {
      if (key != "options" && key != "weights" && key != "builds")
        fmt::print("{:17}{}\n", key,
                   Printable(value.is_string() ? value.get<std::string>() : DumpJson(value)));
    }
    for (const v1::Build& build : named.builds()) PrintBuild(build);
    Table options({"Option", ">Value", "Range", ""});
    for (const auto& [name, value] : json["options"].items()) {
      const absl::StatusOr<const SearchOption*> known = FindSearchOption(name);
      value.is_string() || !known.ok()
          ? options.Add({name, DumpJson(value)})
          : options.Add({name, DumpJson(value),
                         fmt::format("{} to {}", (*known)->min, (*known)->max),
                         std::string((*known)->help)});
    }
    if (!json["options"].empty()) Print(options);
    if (const auto file = DecodeWeights(weights.value_or(""));
        file.ok() && !file->terms().empty()) {
      Document terms;
      PrintTerms(file->terms(), terms);
      Print(terms);
    }
    return kExitOk;
  }

  CommandResult Check() const {
    v1::RuleSet rules;
    rules.set_game(request.game());
    SUMITO_ASSIGN_OR_RETURN(const auto local, LocalEngines::Open(global.data));
    local->InferGame(engine, rules);
    SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(rules));
    SUMITO_ASSIGN_OR_RETURN(const v1::Engine resolved, local->Resolve(engine, *variant.rules));
    SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<Player> player,
                            local->MakePlayer(resolved, *variant.rules));
    Json checks = Json::array();
    Table table({"", "Check", ""});
    bool passed = true;
    for (const CheckResult& check : CheckEngine(*player, variant, timeout_ms)) {
      passed = passed && (check.passed || !check.required);
      checks.push_back({{"name", check.name},
                        {"passed", check.passed},
                        {"required", check.required},
                        {"detail", check.detail}});
      table.Add({check.passed ? "ok" : std::string(check.required ? "FAILED" : "no"), check.name,
                 check.detail});
    }
    global.json ? PrintJson({{"engine", resolved.name()}, {"passed", passed}, {"checks", checks}})
                : Print(table);
    return passed ? kExitOk : kExitNegative;
  }
};

}  // namespace

void AddEngineCommands(const Command& root, GlobalOptions& global) {
  const Command group = root.Subcommand("engine", "Name, list, check and move engine versions",
                                        "sumito engine add base ./my-engine,option.Hash=16");
  const std::shared_ptr<EngineCommand> state(new EngineCommand{global});
  const auto finish = [&](const Command& command, const std::function<CommandResult()>& run) {
    command.Text("--game NAME", "The game, where the engine does not say (default ataxx)",
                 *state->request.mutable_game());
    global.AddAll(command);
    command.OnRun(run);
  };

  const Command add =
      group.Subcommand("add", "Keep a snapshot of an engine under a name",
                       "sumito engine add base ./my-engine,option.Hash=16 --file net.bin");
  add.Text("NAME", "No other engine may have it", *state->request.mutable_name()).Required();
  add.Text("ENGINE",
           "A name, a weights file, a UAI executable or git:REPO@REF, then any ,key=value",
           state->engine)
      .Required();
  add.Texts("--file PATH",
            "A file or folder that it needs (default: those beside it that it mentions)",
            state->files);
  add.Texts("--arg TEXT", "An argument to start it with", state->arguments);
  add.Text("--family NAME", "Shared by the versions of one program (default: its parent's)",
           state->family);
  add.Text("--parent NAME", "The registered version before it", state->parent);
  finish(add, [state] { return state->Add(); });

  const Command alias =
      group.Subcommand("alias", "Give an engine a second name, which can move to another",
                       "sumito engine alias base v7");
  alias.Text("ALIAS", "The name that moves", *state->alias.mutable_alias()).Required();
  alias.Text("NAME", "A registered engine", *state->alias.mutable_name());
  alias.Flag("--remove", "Remove the alias", state->removes_alias);
  global.AddAll(alias);
  alias.OnRun([state] { return state->Alias(); });

  const Command list =
      group.Subcommand("list", "List the registered engines", "sumito engine list");
  list.Text("--csv FILE", "Write CSV; - is standard output", state->csv);
  global.AddAll(list);
  list.OnRun([state] { return state->List(); });

  const Command show =
      group.Subcommand("show", "Show an engine's identity, options and weights",
                       "sumito engine show default --game abalone --out abalone.weights");
  show.Text("ENGINE", "Which", state->engine).Required();
  show.Text("--out FILE", "Write its weights; a .json or .h file gets the named terms", state->out);
  finish(show, [state] { return state->Show(); });

  const Command check = group.Subcommand(
      "check", "Test an engine's UAI, and say what is wrong: exit 1 if anything is",
      "sumito engine check ./my-engine");
  check.Text("ENGINE", "Which", state->engine).Required();
  check.Number("--timeout MS", "How long it may take to answer (default 5000)", state->timeout_ms);
  finish(check, [state] { return state->Check(); });

  AddEngineFileCommands(group, global);
}

}  // namespace sumito
