#include "cli/commands/operate/explain_command.h"

#include <memory>
#include <optional>
#include <string>

#include "cli/client/session.h"
#include "cli/output/table.h"
#include "cli/parsing/output_files.h"
#include "coordinator/report/explain/explainer.h"
#include "coordinator/report/explain/explanation_text.h"
#include "core/files/files.h"
#include "core/records/book.h"

namespace sumito {
namespace {

struct ExplainCommand {
  GlobalOptions& global;
  uint64_t id = 0;
  std::string engine;
  std::string out;
  size_t count = 0;

  absl::Status WriteCollapses(const v1::Explanation& explanation) const {
    if (explanation.collapses().empty())
      return BadInput("cannot write {}: no loser's score collapsed in job {}", out, id);
    std::string book;
    for (const v1::Explanation::Collapse& collapse : explanation.collapses())
      book += collapse.fen() + '\n';
    SUMITO_RETURN_IF_ERROR(WriteBytes(out, book));
    Note(fmt::format("wrote {} positions to {}", Grouped(explanation.collapses_size()), out));
    return absl::OkStatus();
  }

  CommandResult Run() const {
    if (count > kMaxBookOpenings) return BadInput("--count is at most {}", kMaxBookOpenings);
    if (!out.empty()) SUMITO_RETURN_IF_ERROR(CheckEnding(out, "positions", {".txt"}));
    ExplainOptions options = {engine};
    if (count > 0 || !out.empty()) options.collapses = count > 0 ? count : 1000;
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
    SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus job, session->GetJob(id));
    SUMITO_ASSIGN_OR_RETURN(Explainer explainer, Explainer::Create(job, options));
    SUMITO_RETURN_IF_ERROR(session->ExportGames(
        id, [&](const v1::GameRecords& games) { return explainer.Add(games); }));
    const v1::Explanation explanation = explainer.Finish();
    global.json ? PrintJson(ToJson(explanation)) : Print(DocumentOf(explanation));
    if (!out.empty()) SUMITO_RETURN_IF_ERROR(WriteCollapses(explanation));
    return kExitOk;
  }
};

}  // namespace

void AddExplainCommand(const Command& jobs, GlobalOptions& global) {
  const auto explain = std::make_shared<ExplainCommand>(ExplainCommand{global});
  const Command command = jobs.Subcommand("explain", "Show where an engine won and lost",
                                          "sumito jobs explain 3 --out collapses.txt");
  command.Number("ID", "The job", explain->id).Required();
  command.Text("--engine NAME", "Whose games to explain (default: the job's first engine)",
               explain->engine);
  command.Text("--out FILE", "Write the positions where a loser's score collapsed, as a book",
               explain->out);
  command.Number("--count N",
                 "How many of them, the steepest first (default 10, or 1000 in a book)",
                 explain->count);
  global.AddAll(command);
  command.OnRun([explain] { return explain->Run(); });
}

}  // namespace sumito
