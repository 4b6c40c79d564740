#include "cli/client/session.h"
#include "cli/commands/commands.h"
#include "cli/output/table.h"
#include "core/files/files.h"
#include "eval/cluster/join_file.h"

namespace sumito {
namespace {

struct TokenCommand {
  GlobalOptions& global;
  v1::Token token;
  std::string out;

  CommandResult Create() const {
    SUMITO_RETURN_IF_ERROR(CheckWritable(out));
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kChange));
    SUMITO_ASSIGN_OR_RETURN(const v1::JoinFile join, session->CreateToken(token));
    SUMITO_RETURN_IF_ERROR(WriteJoinFile(out, join));
    global.json ? PrintJson({{"name", token.name()}, {"address", join.address()}, {"file", out}})
                : fmt::print("Wrote {} for {}. Keep it secret: it is all that --join needs.\n", out,
                             join.address());
    return kExitOk;
  }

  CommandResult Revoke() const {
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kChange));
    SUMITO_RETURN_IF_ERROR(session->RevokeToken(token));
    global.json ? PrintJson({{"name", token.name()}, {"revoked", true}})
                : fmt::print("Revoked {}\n", token.name());
    return kExitOk;
  }

  CommandResult List() const {
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
    SUMITO_ASSIGN_OR_RETURN(const v1::TokenList list, session->ListTokens());
    Json tokens = Json::array();
    Table table({"Token", "Role", "Created", ""});
    for (const v1::Token& t : list.tokens()) {
      const std::string role = Lower(v1::Role_Name(t.role()));
      tokens.push_back({{"name", t.name()},
                        {"role", role},
                        {"created", t.created_unix()},
                        {"revoked", t.revoked()}});
      table.Add(
          {t.name(), role, FormatDate(t.created_unix(), "%F %R"), t.revoked() ? "revoked" : ""});
    }
    global.json ? PrintJson({{"tokens", tokens}}) : Print(table);
    return kExitOk;
  }
};

}  // namespace

void AddTokenCommands(const Command& root, GlobalOptions& global) {
  const Command group =
      root.Subcommand("token", "Let other machines and people in, and shut them out",
                      "sumito token create --role worker --name lab --out worker.join");
  const std::shared_ptr<TokenCommand> state(new TokenCommand{global});

  const Command create =
      group.Subcommand("create", "Write a join file",
                       "sumito token create --role worker --name lab --out worker.join");
  create
      .Choice("--role", {"viewer", "worker", "submitter"}, "What it may do",
              [state](int choice) { state->token.set_role(static_cast<v1::Role>(choice)); })
      .Required();
  create.Text("--name NAME", "By which it can be revoked", *state->token.mutable_name()).Required();
  create.Text("--out FILE", "The join file", state->out).Required();
  create.Text("--address HOST:PORT",
              "Where its holder reaches the coordinator (default: where it last listened)",
              *state->token.mutable_address());
  global.AddAll(create);
  create.OnRun([state] { return state->Create(); });

  const Command list = group.Subcommand("list", "List the tokens", "sumito token list");
  global.AddAll(list);
  list.OnRun([state] { return state->List(); });

  const Command revoke = group.Subcommand("revoke", "End a token, and cut off whoever is using it",
                                          "sumito token revoke lab");
  revoke.Text("TOKEN", "Which", *state->token.mutable_name());
  revoke.Text("--name NAME", "The same", *state->token.mutable_name());
  global.AddAll(revoke);
  revoke.OnRun([state] { return state->Revoke(); });
}

}  // namespace sumito
