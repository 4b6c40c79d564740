#include "cli/client/job_runner.h"
#include "cli/client/store_calls.h"
#include "cli/commands/commands.h"
#include "cli/commands/operate/explain_command.h"
#include "cli/commands/store/store_commands.h"
#include "cli/output/table.h"
#include "coordinator/report/job_report.h"
#include "coordinator/report/notification.h"

namespace sumito {
namespace {

struct JobsCommand {
  GlobalOptions& global;
  JobRunner runner;
  uint64_t id = 0;
  v1::ListJobsRequest listing;
  int32_t priority = 0;
  bool markdown = false;
  std::string csv;
  std::string table_name;

  CommandResult List() const {
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
    SUMITO_ASSIGN_OR_RETURN(const v1::JobList list, session->ListJobs(listing));
    SUMITO_ASSIGN_OR_RETURN(const std::vector<Json> sizes, DescribeSizes(*session, list));
    Json jobs = Json::array();
    Table table({">Job", "Kind", "State", "Game", ">Games", ">Time", ">Size", "By", "What",
                 "Result", "Note"});
    for (const v1::JobStatus& job : list.jobs()) {
      const Json& size = sizes[jobs.size()];
      jobs.emplace_back(DescribeJob(job)).update(size);
      table.Add({std::to_string(job.id()), job.kind(),
                 StateInWords(job) + (job.suspect() ? ", suspect" : ""),
                 job.spec().conditions().rules().game(), Grouped(job.games()),
                 FormatSeconds(job.seconds()), FormatSize(size), SubmitterName(job), SubjectOf(job),
                 job.error().empty() ? job.headline() : job.error().substr(0, 60),
                 job.spec().note()});
    }
    SUMITO_RETURN_IF_ERROR(WriteCsv(
        csv, global.json, jobs,
        {"job", "kind", "state", "game", "engines", "limit", "games", "seconds", "created", "bytes",
         "pruned", "suspect", "submitter", "title", "note", "headline", "parent", "step"}));
    if (global.json) {
      PrintJson({{"jobs", jobs}});
    } else if (csv != "-") {
      jobs.empty()
          ? fmt::print("There are no {}.\n", listing.ByteSizeLong() > 0 ? "such jobs" : "jobs yet")
          : Print(table);
    }
    return kExitOk;
  }

  CommandResult Show() const {
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
    SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus job, session->GetJob(id));
    if (global.json) {
      Json json = DescribeJob(job);
      json.update(ReportOf(job));
      PrintJson(json);
      return kExitOk;
    }
    if (markdown) {
      fmt::print("{}", MarkdownOf(job));
      return kExitOk;
    }
    if (!job.spec().command().empty()) fmt::print("{}\n", Printable(job.spec().command()));
    if (!job.spec().submitter().empty())
      fmt::print("Submitted by {}\n", Printable(job.spec().submitter()));
    if (!job.spec().note().empty()) fmt::print("Note: {}\n", Printable(job.spec().note()));
    Print(DocumentOf(job));
    for (const std::string& warning : job.warnings())
      fmt::print("Warning: {}\n", Printable(warning));
    if (const std::string why = job.error() + job.waiting(); !why.empty())
      fmt::print("{}\n", PrintableLines(why));
    return kExitOk;
  }

  CommandResult Change(v1::ChangeJobRequest::Change change) const {
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kChange));
    SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus job, session->ChangeJob(id, change, priority));
    const std::string state = change == v1::ChangeJobRequest::DELETE ? "deleted" : StateName(job);
    Json json = DescribeJob(job);
    json["state"] = state;
    const std::string at = change == v1::ChangeJobRequest::SET_PRIORITY
                               ? fmt::format(", at priority {}", priority)
                               : "";
    global.json ? PrintJson(json) : fmt::print("Job {} is {}{}\n", id, state, at);
    return kExitOk;
  }

  CommandResult Export() const {
    if (table_name.empty() && !runner.outputs.HasFiles())
      return BadInput("say what to write: --pgn, --out, --html, --log-engines or --table");
    JobOutputs outputs = runner.outputs;
    // With --table, these two are about the table.
    if (!table_name.empty()) outputs.flags["out"] = outputs.flags["format"] = "";
    SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
    SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus job, session->GetJob(id));
    SUMITO_RETURN_IF_ERROR(outputs.Check(job.spec()));
    if (!table_name.empty()) {
      SUMITO_RETURN_IF_ERROR(
          WriteTable(*session, id, table_name, runner.outputs["out"], runner.outputs["format"]));
      Note(fmt::format("wrote the {} of job {} to {}", table_name, id, runner.outputs["out"]));
    }
    SUMITO_RETURN_IF_ERROR(outputs.Write(*session, job));
    if (global.json) PrintJson(DescribeJob(job));
    return kExitOk;
  }
};

void AddJobFilters(const Command& command, v1::ListJobsRequest& request) {
  const auto list_into = [](google::protobuf::RepeatedPtrField<std::string>* words) {
    return [words](const std::string& text) {
      for (const std::string_view word : Split(text, ',')) words->Add(ToUtf8(Lower(word)));
      return absl::OkStatus();
    };
  };
  const auto text_into = [](std::string* field) {
    return [field](const std::string& text) {
      *field = ToUtf8(Trim(text));
      return absl::OkStatus();
    };
  };
  command.Option("--state LIST", "Only these, as in running,paused",
                 list_into(request.mutable_states()));
  command.Option("--kind LIST", "Only these, as in sprt,match", list_into(request.mutable_kinds()));
  command.Option("--engine NAME", "Only those with this engine, family, or start of a commit",
                 text_into(request.mutable_engine()));
  command.Option("--submitter NAME", "Only those of this token, or of `owner`",
                 text_into(request.mutable_submitter()));
}

}  // namespace

void AddJobsCommands(const Command& root, GlobalOptions& global) {
  const Command group =
      root.Subcommand("jobs", "List, follow, stop and export jobs", "sumito jobs list");
  const std::shared_ptr<JobsCommand> jobs(new JobsCommand{global, JobRunner(global)});
  const auto on_job = [&](const std::string& name, const std::string& summary,
                          const std::function<CommandResult()>& run, const std::string& more = "") {
    const Command command =
        group.Subcommand(name, summary, fmt::format("sumito jobs {} 3{}", name, more));
    command.Number("ID", "The job", jobs->id).Required();
    name == "resume" || name == "rerun" ? jobs->runner.AddWaitOptions(command)
                                        : global.AddAll(command);
    command.OnRun(run);
    return command;
  };

  const Command list = group.Subcommand("list", "List jobs, newest first", "sumito jobs list");
  list.Positive("--limit N", "How many (default 100, at most 1000)", &jobs->listing,
                &v1::ListJobsRequest::set_limit);
  list.Positive("--before ID", "Only those older than this", &jobs->listing,
                &v1::ListJobsRequest::set_before);
  list.Positive("--parent ID", "The steps of this job", &jobs->listing,
                &v1::ListJobsRequest::set_parent);
  AddJobFilters(list, jobs->listing);
  list.Text("--csv FILE", "Write CSV; - is standard output", jobs->csv);
  global.AddAll(list);
  list.OnRun([jobs] { return jobs->List(); });

  on_job("show", "Show a job's results so far", [jobs] {
    return jobs->Show();
  }).Flag("--markdown", "As a summary for a pull request", jobs->markdown);
  AddExplainCommand(group, global);
  jobs->runner.AddReportOptions(on_job("watch", "Follow a job to its end; Ctrl-C leaves it running",
                                       [jobs] { return jobs->runner.Watch(jobs->id); }));
  on_job(
      "priority", "Move a job up or down the queue",
      [jobs] { return jobs->Change(v1::ChangeJobRequest::SET_PRIORITY); }, " 10")
      .Number("N", "Higher goes first; jobs begin at 0", jobs->priority)
      .Required();
  on_job("pause", "Stop a job for now",
         [jobs] { return jobs->Change(v1::ChangeJobRequest::PAUSE); });
  on_job("resume", "Go on with a job, and write the files that its command would have",
         [jobs] { return jobs->runner.Resume(jobs->id); });
  on_job("rerun", "Run a job again as a new one, with its stored engines, book and settings",
         [jobs] { return jobs->runner.Rerun(jobs->id); });
  on_job("cancel", "Stop a job for good, keeping its games",
         [jobs] { return jobs->Change(v1::ChangeJobRequest::CANCEL); });
  on_job("delete", "Remove a job and its games, to free space",
         [jobs] { return jobs->Change(v1::ChangeJobRequest::DELETE); });
  const Command exporting = on_job(
      "export", "Write a job's games, tables, data, weights or report",
      [jobs] { return jobs->Export(); }, " --pgn games.pgn");
  jobs->runner.outputs.AddGameOptions(exporting);
  jobs->runner.outputs.AddDataOptions(exporting);
  exporting.Text("--table games|moves|units|steps",
                 "Make --out this table, as .csv or .jsonl; --format is then csv or jsonl",
                 jobs->table_name);
  exporting.Text("--html FILE", "Write the job's page of the dashboard, as one file to share",
                 jobs->runner.outputs.flags["html"]);
}

}  // namespace sumito
