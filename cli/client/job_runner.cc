#include "cli/client/job_runner.h"

#include <filesystem>
#include <set>
#include <thread>

#include "cli/client/finish_command.h"
#include "cli/client/interrupt.h"
#include "cli/commands/study/analysis_outputs.h"
#include "cli/inputs/git/git_process.h"
#include "cli/output/failure.h"
#include "cli/output/progress.h"
#include "cli/output/table.h"
#include "coordinator/catalog/engine_catalog.h"
#include "coordinator/jobs/job_kind.h"
#include "coordinator/report/job_report.h"
#include "coordinator/report/notification.h"
#include "core/process/machine.h"
#include "core/records/book.h"
#include "core/simd/level.h"
#include "eval/storage/digest.h"

namespace sumito {
namespace {

constexpr uint32_t kWaitMs = 200;
// A job is asked about less often as it grows old, since that takes time from its games.
constexpr uint32_t kLongestWaitMs = 1000;

ExitStatus ExitStatusFor(v1::Conclusion conclusion) {
  if (conclusion == v1::INCONCLUSIVE) return kExitInconclusive;
  return conclusion == v1::NEGATIVE ? kExitNegative : kExitOk;
}

// A file of the same name wins.
bool NamesMadeOpenings(const std::string& book) {
  std::error_code ignored;
  return (book == "default" || book == "random") && !std::filesystem::exists(book, ignored);
}

}  // namespace

EngineSources SourcesOf(Session& session) {
  // Engines that differ only in their options have the same files.
  const auto sent = std::make_shared<std::set<std::string>>();
  return {[&session, sent](std::string_view bytes) -> absl::StatusOr<std::string> {
            if (std::string sha256 = Sha256Hex(bytes); !sent->insert(sha256).second) return sha256;
            return session.Upload(bytes);
          },
          [&session](const std::string& name) {
            v1::AddEngineRequest request;
            request.mutable_engine()->set_name(ToUtf8(name));
            return session.ResolveEngine(request).ok();
          }};
}

void JobRunner::AddReportOptions(const Command& command) {
  command.Flag("--markdown", "Print the result as a summary for a pull request", markdown_);
  command.Text("--on-finish COMMAND", "Run this here when the job ends, with its JSON as input",
               on_finish_);
}

void JobRunner::AddWaitOptions(const Command& command) {
  command.Group("Running");
  AddReportOptions(command);
  command.Option(
      "--workers N",
      "Local worker processes, if no coordinator is running (default: one for each core)",
      [this](const std::string& text) {
        workers = ParseNumber<uint16_t>(text);
        return workers && *workers <= 4096
                   ? absl::OkStatus()
                   : BadInput("{} is not a whole number up to 4096", Quote(text));
      });
  command.Flag("--detach", "Leave the job to a standing coordinator, and print its id", detach_);
  global_.AddAll(command);
}

void JobRunner::AddJobOptions(const Command& command) {
  AddWaitOptions(command);
  command.Number("--seed N", "Fixes everything random (default 1)", &spec, &v1::JobSpec::set_seed);
  command.Number("--priority N", "Higher goes first (default 0)", &spec,
                 &v1::JobSpec::set_priority);
  command.Positive("--share N", "Its weight among jobs of its priority (default 1)", &spec,
                   &v1::JobSpec::set_share);
  command.Positive("--batch N", "Units in each batch (default: from measured speed)", &spec,
                   &v1::JobSpec::set_batch_units);
  command.Text("--title TEXT", "Shown in lists and records", *spec.mutable_title());
  command.Text("--note TEXT", "Why it is run, for whoever reads the queue", *spec.mutable_note());
}

void JobRunner::AddPlayOptions(const Command& command, const std::string& usual_limit,
                               bool with_openings) {
  v1::Conditions* conditions = spec.mutable_conditions();
  command.Group("Game and limit");
  game.AddTo(command);
  AddLimitOptions(command, *conditions->mutable_limit(), usual_limit);
  command.Number(time_margin_flag + " MS", "How far an engine may overstep its time (default 100)",
                 conditions, &v1::Conditions::set_margin_ms);
  command.Positive("--timeout MS",
                   "How long a UAI engine may take where no clock limits it (default 60000)",
                   conditions, &v1::Conditions::set_timeout_ms);
  command.Positive("--scale-nps N",
                   "Scale clocks on each worker to a machine whose `bench --speed` is N",
                   conditions, &v1::Conditions::set_reference_nps);
  if (with_openings) {
    v1::Adjudication* adjudication = conditions->mutable_adjudication();
    command.Group("Openings, adjudication and records");
    command.Text("--book FILE",
                 "Openings: a position on each line, or PGN; `random` for random play", book);
    command.Number("--book-plies N", "Cut each game of the book after this many plies", book_plies);
    command.Flag("--book-in-order", "Do not shuffle the book",
                 [this] { spec.mutable_openings()->set_in_order(true); });
    command.Flag("--reuse-openings",
                 "Go round the openings again, for engines that vary their play",
                 [this] { spec.mutable_openings()->set_reuse(true); });
    command.Number("--random-plies N", "Random moves in each opening", spec.mutable_openings(),
                   &v1::Openings::set_random_plies);
    command.Positive("--adjudicate-score N", "End a game once both engines' scores pass this",
                     adjudication, &v1::Adjudication::set_score);
    command.Positive("--adjudicate-score-plies N", "... for this many plies (default 6)",
                     adjudication, &v1::Adjudication::set_score_plies);
    command.Positive("--adjudicate-material N", "End a game at this lead in stones or ejections",
                     adjudication, &v1::Adjudication::set_material);
    command.Positive("--adjudicate-plies N", "Draw a game after this many plies", adjudication,
                     &v1::Adjudication::set_plies);
    outputs.AddGameOptions(command);
  }
  AddJobOptions(command);
}

absl::Status JobRunner::OpenSession() {
  if (session_ != nullptr) return absl::OkStatus();
  SUMITO_RETURN_IF_ERROR(ChooseSimdLevel().status());
  if (markdown_ && global_.json) return BadInput("give --markdown or --json, and not both");
  if (detach_ && (markdown_ || !on_finish_.empty()))
    return BadInput(
        "--markdown and --on-finish wait for the job; with --detach, give them to `sumito jobs "
        "watch`");
  SUMITO_ASSIGN_OR_RETURN(
      session_, Session::Open(global_, detach_ ? Session::Need::kRead : Session::Need::kRun));
  if (detach_ && !session_->is_standing())
    return BadInput("--detach needs a standing coordinator; start one with `sumito coordinator`");
  if (workers && !session_->is_own())
    Note("a coordinator is already running, so --workers has no effect");
  return absl::OkStatus();
}

absl::Status JobRunner::InferGame() {
  std::error_code ignored;
  if (global_.join.empty() && !std::filesystem::exists(global_.data, ignored))
    return absl::OkStatus();
  for (const std::string& engine : engines) {
    v1::AddEngineRequest request;
    request.mutable_engine()->set_name(NameInEngineArgument(engine));
    if (!game.rules.game().empty() || request.engine().name().empty()) continue;
    SUMITO_RETURN_IF_ERROR(OpenSession());
    if (const auto named = session_->ResolveEngine(request); named.ok())
      game.rules.set_game(GameOf(*named));
  }
  return absl::OkStatus();
}

absl::StatusOr<Session*> JobRunner::Connect() {
  SUMITO_RETURN_IF_ERROR(OpenSession());
  return session_.get();
}

absl::StatusOr<std::string> JobRunner::ReadOpenings(const std::string& path) const {
  if (path.empty() && book_plies != SIZE_MAX && !complete_request)
    return BadInput("--book-plies needs --book");
  if (path.empty() || NamesMadeOpenings(path)) return "";
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, game.ToVariant());
  SUMITO_ASSIGN_OR_RETURN(RecordDefaults defaults, game.ToRecordDefaults());
  defaults.rules = variant.rules;
  defaults.max_plies = book_plies;
  defaults.notation = ParseNotation(outputs["notation"]).value_or(Notation::kAbaPro);
  SUMITO_ASSIGN_OR_RETURN(const Book read, ReadBook(path, defaults));
  for (const std::string& note : read.notes) Note(note);
  return FormatBook(*variant.rules, read);
}

absl::StatusOr<v1::SubmitRequest> JobRunner::MakeRequest(v1::JobSpec complete,
                                                         const std::string& openings) {
  v1::SubmitRequest request;
  if (!openings.empty()) {
    SUMITO_ASSIGN_OR_RETURN(*complete.mutable_openings()->mutable_book(),
                            session_->Upload(openings));
  }
  const EngineSources sources = SourcesOf(*session_);
  for (const std::string& engine : engines) {
    SUMITO_ASSIGN_OR_RETURN(std::vector<v1::EngineRequest> versions,
                            ParseEngineArguments(engine, sources));
    for (v1::EngineRequest& version : versions) *request.add_engines() = std::move(version);
  }
  *request.mutable_spec() = std::move(complete);
  if (complete_request) SUMITO_RETURN_IF_ERROR(complete_request(sources, request));
  request.set_request_id(SecretHex(16));
  return request;
}

absl::StatusOr<v1::JobStatus> JobRunner::SubmitAndWait() {
  SUMITO_RETURN_IF_ERROR(InferGame());
  v1::JobSpec complete = spec;
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, game.ToVariant());
  SUMITO_ASSIGN_OR_RETURN(const Position start, game.Start(variant));
  *complete.mutable_conditions()->mutable_rules() = game.rules;
  complete.mutable_conditions()->set_log_engines(!outputs["log-engines"].empty());
  if (game.HasStart()) complete.mutable_openings()->set_start(variant.rules->FormatPosition(start));
  if (book == "random" && NamesMadeOpenings(book))
    complete.mutable_openings()->set_method(v1::Openings::RANDOM);
  complete.set_command(ToUtf8(WithoutCredentials(global_.command_line)));
  complete.set_title(ToUtf8(spec.title()));
  complete.set_note(ToUtf8(spec.note()));
  SUMITO_RETURN_IF_ERROR(outputs.Check(complete));
  outputs.StoreIn(complete);
  SUMITO_ASSIGN_OR_RETURN(const std::string openings, ReadOpenings(book));
  SUMITO_RETURN_IF_ERROR(OpenSession());
  absl::StatusOr<v1::JobStatus> job = absl::NotFoundError("");
  // Uploads are lost if the coordinator is replaced before the job is submitted.
  for (int attempt = 0; attempt < 2 && absl::IsNotFound(job.status()); ++attempt) {
    SUMITO_ASSIGN_OR_RETURN(const v1::SubmitRequest request, MakeRequest(complete, openings));
    job = session_->Submit(request);
  }
  return job.ok() ? Follow(*job) : job;
}

void JobRunner::StartWorkers(const v1::JobStatus& job) {
  // The coordinator starts one for a fit, if it has none.
  if (KindOf(job.spec()).units != JobKind::Units::kFits)
    session_->StartLocalWorkers(workers ? *workers : UsableCores());
}

absl::StatusOr<v1::JobStatus> JobRunner::Follow(v1::JobStatus job) {
  if (detach_ && outputs.HasFiles())
    Note(fmt::format(
        "a detached job writes no files; `sumito jobs resume {}` waits for it and writes them",
        job.id()));
  if (detach_) return job;
  CatchInterrupts();
  if (job.state() == v1::RUNNING) {
    StartWorkers(job);
    Note(session_->dashboard().empty()
             ? fmt::format("job {}", job.id())
             : fmt::format("job {}: {}#/jobs/{}", job.id(), session_->dashboard(), job.id()));
  }
  SUMITO_ASSIGN_OR_RETURN(job, Wait(job, /*owned=*/true));
  if (job.state() == v1::DONE) {
    SUMITO_RETURN_IF_ERROR(outputs.Write(*session_, job));
    SUMITO_RETURN_IF_ERROR(CompleteAnalysis(*session_, job));
  } else if (job.state() == v1::FAILED && job.games() > 0 && job.units() > 0 &&
             outputs["out"].empty() && outputs["pgn-append"].empty()) {
    outputs.Write(*session_, job).IgnoreError();  // The records show why it failed.
  }
  return job;
}

absl::StatusOr<v1::JobStatus> JobRunner::Reattach(uint64_t id, bool take_over) {
  std::this_thread::sleep_for(std::chrono::milliseconds(kWaitMs));
  SUMITO_RETURN_IF_ERROR(session_->Reconnect(Session::Need::kRead));
  SUMITO_ASSIGN_OR_RETURN(v1::JobStatus job, session_->WaitForJob(id, 0));
  if (job.state() != v1::INTERRUPTED) return job;
  if (!take_over && session_->is_own()) return absl::UnavailableError("no coordinator is running");
  if (!take_over) return job;
  SUMITO_RETURN_IF_ERROR(session_->Reconnect(Session::Need::kRun));
  StartWorkers(job);
  return session_->ChangeJob(id, v1::ChangeJobRequest::RESUME);
}

absl::StatusOr<v1::JobStatus> JobRunner::Wait(v1::JobStatus job, bool owned) {
  ProgressDisplay display;
  // A standing coordinator is expected back. If another command's ends, this one takes its place.
  const bool take_over = owned && !session_->is_standing();
  bool lost = false;
  uint32_t wait_ms = kWaitMs;
  for (display.Update(job); job.state() == v1::RUNNING; display.Update(job)) {
    if (WasInterrupted() && (!owned || lost)) break;
    if (WasInterrupted()) {
      const absl::StatusOr<v1::JobStatus> paused =
          session_->ChangeJob(job.id(), v1::ChangeJobRequest::PAUSE);
      return paused.ok() ? paused : session_->GetJob(job.id());
    }
    absl::StatusOr<v1::JobStatus> next =
        lost ? Reattach(job.id(), take_over) : session_->WaitForJob(job.id(), wait_ms);
    wait_ms = std::min(wait_ms + wait_ms / 10, kLongestWaitMs);
    const bool was_lost = std::exchange(lost, absl::IsUnavailable(next.status()));
    if (lost && !was_lost && !take_over)
      display.Say("lost the coordinator; waiting for it to come back");
    if (!lost) {
      SUMITO_ASSIGN_OR_RETURN(job, std::move(next));
    }
  }
  return job;
}

CommandResult JobRunner::Conclude(const v1::JobStatus& job) const {
  CommandResult result = Report(job);
  const bool ended =
      job.state() == v1::DONE || job.state() == v1::FAILED || job.state() == v1::CANCELLED;
  if (ended && !on_finish_.empty()) RunFinishCommand(on_finish_, job, ExitStatusOf(result));
  return result;
}

CommandResult JobRunner::Report(const v1::JobStatus& job) const {
  if (markdown_) fmt::print("{}", MarkdownOf(job));
  if (job.state() == v1::FAILED) {
    return WithJob(job.id(), Error(job.bad_input() ? absl::StatusCode::kInvalidArgument
                                                   : absl::StatusCode::kInternal,
                                   "job {} failed: {}", job.id(), job.error()));
  }
  if (global_.json) {
    PrintJson(ReportOf(job));
  } else if (detach_) {
    fmt::print("{}\n", job.id());
  } else if (job.state() == v1::DONE && !markdown_) {
    Print(DocumentOf(job));
  }
  if (detach_) return kExitOk;
  if (job.state() == v1::DONE) return ExitStatusFor(job.conclusion());
  const std::string where = global_.join.empty() ? "--data " + ShellWord(global_.data)
                                                 : "--join " + ShellWord(global_.join);
  Note(fmt::format("job {} is {}: {}", job.id(), StateName(job), job.headline()));
  if (job.state() != v1::CANCELLED)
    Note(fmt::format("to go on: sumito jobs resume {} {}", job.id(), where));
  return kExitInterrupted;
}

CommandResult JobRunner::Run() {
  SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus job, SubmitAndWait());
  return Conclude(job);
}

CommandResult JobRunner::Resume(uint64_t id) {
  SUMITO_RETURN_IF_ERROR(OpenSession());
  SUMITO_ASSIGN_OR_RETURN(v1::JobStatus job, session_->ChangeJob(id, v1::ChangeJobRequest::RESUME));
  if (!session_->is_remote()) outputs = JobOutputs::StoredIn(job.spec());
  outputs.resumed = true;
  SUMITO_ASSIGN_OR_RETURN(job, Follow(job));
  return Conclude(job);
}

CommandResult JobRunner::Rerun(uint64_t id) {
  if (id == 0) return BadInput("jobs are numbered from 1");
  SUMITO_RETURN_IF_ERROR(OpenSession());
  v1::SubmitRequest request;
  request.set_repeats(id);
  request.set_request_id(SecretHex(16));
  request.mutable_spec()->set_command(ToUtf8(global_.command_line));
  SUMITO_ASSIGN_OR_RETURN(v1::JobStatus job, session_->Submit(request));
  SUMITO_ASSIGN_OR_RETURN(job, Follow(job));
  return Conclude(job);
}

CommandResult JobRunner::Watch(uint64_t id) {
  SUMITO_ASSIGN_OR_RETURN(session_, Session::Open(global_, Session::Need::kRead));
  SUMITO_ASSIGN_OR_RETURN(v1::JobStatus job, session_->GetJob(id));
  CatchInterrupts();
  SUMITO_ASSIGN_OR_RETURN(job, Wait(job, /*owned=*/false));
  return Conclude(job);
}

}  // namespace sumito
