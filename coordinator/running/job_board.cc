#include "coordinator/running/job_board.h"

#include <spdlog/spdlog.h>

#include "coordinator/catalog/submission.h"
#include "coordinator/jobs/trees/explore_job.h"
#include "coordinator/jobs/tuning/fit_report.h"
#include "coordinator/jobs/tuning/training.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/store/tree_table.h"
#include "core/search/options.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

absl::Status CheckRevision(const v1::JobStatus& job) {
  for (const v1::Engine& engine : job.spec().engines()) {
    const uint32_t revision = engine.built_in().search_revision();
    if (!engine.has_built_in() || revision == kSearchRevision) continue;
    return Error(absl::StatusCode::kFailedPrecondition,
                 "job {} cannot resume: it began under search revision {}, and under this Sumito's "
                 "revision {} its engines play "
                 "other games. Finish it with the Sumito that began it, or start it again",
                 job.id(), revision, kSearchRevision);
  }
  return absl::OkStatus();
}

void SaveTreeOf(Database& database, LiveJob& job) {
  if (!job.spec().has_explore()) return;
  SaveTree(database, job.id(), dynamic_cast<ExploreJob&>(job.ledger->logic()).Snapshot());
  job.saved_units = job.ledger->logic().folded();
}

}  // namespace

LiveJob* JobBoard::Find(uint64_t id) {
  const auto found = jobs_.find(id);
  return found == jobs_.end() ? nullptr : found->second.get();
}

v1::JobStatus JobBoard::Describe(LiveJob& job) {
  v1::JobStatus status = job.stored.status;
  status.set_seconds(job.Seconds());
  status.set_waiting(job.waiting);
  if (job.ledger != nullptr) job.ledger->logic().Describe(status);
  if (fit_ && fit_->job() == job.id()) status.set_progress(fit_->Progress());
  if (!job.spec().has_train()) return status;
  if (const double budget = job.spec().train().budget_seconds(); budget > 0) {
    status.set_progress(std::max(status.progress(), std::min(0.99, status.seconds() / budget)));
  }
  for (const auto& [id, child] : jobs_) {
    if (child->stored.status.parent() != job.id() || child->ledger == nullptr) continue;
    status.set_games(status.games() + child->ledger->logic().games());
    if (!child->waiting.empty()) status.set_waiting(child->waiting);
  }
  return status;
}

absl::Status JobBoard::Load(StoredJob stored) {
  auto job = std::make_unique<LiveJob>();
  SUMITO_ASSIGN_OR_RETURN(job->ledger, UnitLedger::Rebuild(database_, stored.status));
  job->seconds_before = stored.status.seconds();
  job->saved_units = stored.status.units();
  job->stored = std::move(stored);
  job->resumed = Clock::now();
  // A newcomer starts level with the others, and so does not have the cluster to itself to catch
  // up.
  for (const auto& [id, other] : jobs_) {
    if (other->ledger != nullptr && other->spec().priority() == job->spec().priority())
      job->share_used = std::max(job->share_used, other->share_used);
  }
  spdlog::info("job {} ({}) is running", job->id(), job->stored.status.kind());
  jobs_[job->id()] = std::move(job);
  ++changes_;
  return absl::OkStatus();
}

void JobBoard::Unload(uint64_t id) {
  if (LiveJob* job = Find(id)) hooks_.on_unload(*job);
  if (fit_ && fit_->job() == id) fit_.reset();
  jobs_.erase(id);
  ++changes_;
}

absl::StatusOr<v1::JobStatus> JobBoard::Submit(const v1::SubmitRequest& request) {
  StoredJob job;
  SUMITO_RETURN_IF_ERROR(database_.Write([&]() -> absl::Status {
    const uint64_t known = FindRequest(database_, request.request_id());
    SUMITO_ASSIGN_OR_RETURN(
        job, known != 0 ? LoadJob(database_, known)
                        : StoreSubmission(database_, uploads_, request,
                                          [&](uint64_t id) { return Find(id) != nullptr; }));
    return absl::OkStatus();
  }));
  if (job.status.state() != v1::RUNNING) return job.status;
  SUMITO_RETURN_IF_ERROR(Resume(job.status.id()));
  return Describe(*Find(job.status.id()));
}

absl::Status JobBoard::Resume(uint64_t id) {
  if (Find(id) != nullptr) return absl::OkStatus();
  SUMITO_ASSIGN_OR_RETURN(StoredJob job, LoadJob(database_, id));
  SUMITO_RETURN_IF_ERROR(CheckRevision(job.status));
  if (job.status.state() != v1::RUNNING) {
    job.status.set_state(v1::RUNNING);
    job.status.clear_error();
    SUMITO_RETURN_IF_ERROR(database_.Write([&] {
      SaveJob(database_, job);
      return absl::OkStatus();
    }));
  }
  for (const v1::JobStatus& child : ChildrenOf(id)) {
    if (!IsFinished(child.state())) SUMITO_RETURN_IF_ERROR(Resume(child.id()));
  }
  return Load(std::move(job));
}

void JobBoard::ResumeInterrupted() {
  for (const uint64_t id : RunningJobIds(database_)) {
    if (const absl::Status status = Resume(id); !status.ok()) spdlog::warn("{}", MessageOf(status));
  }
}

std::vector<v1::JobStatus> JobBoard::ChildrenOf(uint64_t id) {
  std::vector<v1::JobStatus> children;
  for (const uint64_t child : ChildIds(database_, id))
    children.push_back(LoadJob(database_, child).value_or(StoredJob()).status);
  return children;
}

absl::Status JobBoard::Stop(v1::JobStatus status, v1::JobState state,
                            const std::function<void()>& also) {
  for (const v1::JobStatus& child : ChildrenOf(status.id())) {
    if (IsFinished(child.state()) || (child.state() == v1::FAILED && state != v1::CANCELLED))
      continue;
    LiveJob* live = Find(child.id());
    SUMITO_ASSIGN_OR_RETURN(v1::JobStatus current,
                            live != nullptr ? Describe(*live) : ReadJob(database_, child.id()));
    SUMITO_RETURN_IF_ERROR(Stop(std::move(current), state == v1::CANCELLED ? state : v1::PAUSED));
  }
  status.set_state(state);
  SUMITO_RETURN_IF_ERROR(database_.Write([&]() -> absl::Status {
    if (LiveJob* live = Find(status.id()); live != nullptr && live->spec().has_explore()) {
      SaveTreeOf(database_, *live);
      live->ledger->logic().Describe(status);
    }
    SUMITO_ASSIGN_OR_RETURN(const StoredJob before, LoadJob(database_, status.id()));
    SaveJob(database_, {status, before.key});
    if (also) also();
    return absl::OkStatus();
  }));
  spdlog::info("job {} is {}: {}", status.id(), Lower(v1::JobState_Name(state)),
               status.error().empty() ? status.headline() : status.error());
  Unload(status.id());
  if (LiveJob* parent = Find(status.parent())) parent->replan = true;
  return absl::OkStatus();
}

absl::Status JobBoard::Fail(LiveJob& job, const absl::Status& failure) {
  v1::JobStatus status = Describe(job);
  status.set_error(MessageOf(failure));
  status.set_bad_input(absl::IsInvalidArgument(failure));
  return Stop(std::move(status), v1::FAILED);
}

absl::StatusOr<v1::JobStatus> JobBoard::Change(const v1::ChangeJobRequest& request) {
  const uint64_t id = request.id();
  SUMITO_ASSIGN_OR_RETURN(const StoredJob stored, LoadJob(database_, id));
  const v1::JobState state = stored.status.state();
  if (stored.status.parent() != 0)
    return BadInput("job {} is a step of job {}; change that one", id, stored.status.parent());
  if (request.change() == v1::ChangeJobRequest::DELETE) {
    SUMITO_RETURN_IF_ERROR(Delete(id));
    return stored.status;
  }
  if (request.change() == v1::ChangeJobRequest::RESUME) {
    if (state == v1::CANCELLED) return BadInput("job {} was cancelled, and cannot be resumed", id);
    if (state == v1::DONE) return stored.status;
    SUMITO_RETURN_IF_ERROR(Resume(id));
    return Describe(*Find(id));
  }
  const v1::JobState wanted =
      request.change() == v1::ChangeJobRequest::PAUSE ? v1::PAUSED : v1::CANCELLED;
  if (state == wanted) return stored.status;
  if (IsFinished(state))
    return BadInput("job {} is already {}", id, Lower(v1::JobState_Name(state)));
  SUMITO_ASSIGN_OR_RETURN(v1::JobStatus current,
                          Find(id) != nullptr ? Describe(*Find(id)) : ReadJob(database_, id));
  SUMITO_RETURN_IF_ERROR(Stop(std::move(current), wanted));
  return ReadJob(database_, id);
}

absl::Status JobBoard::Delete(uint64_t id) {
  if (Find(id) != nullptr) return BadInput("job {} is running; pause or cancel it first", id);
  SUMITO_RETURN_IF_ERROR(database_.Write([&] {
    DeleteJob(database_, id);
    DeleteUnusedFiles(database_);
    database_.Run("PRAGMA incremental_vacuum");
    return absl::OkStatus();
  }));
  database_.Run("PRAGMA wal_checkpoint(PASSIVE)");  // The file shrinks only now.
  ++changes_;
  return database_.TakeError();
}

absl::Status JobBoard::Advance() {
  // One job's ending can let another go on, so go round until nothing changes.
  for (uint64_t seen = ~changes_; std::exchange(seen, changes_) != changes_;) {
    for (auto next = jobs_.begin(); next != jobs_.end();) {
      LiveJob& job = *next->second;
      const uint64_t id = job.id();
      if (!job.failure.ok()) {
        SUMITO_RETURN_IF_ERROR(Fail(job, job.failure));
      } else if (job.ledger != nullptr) {
        SUMITO_RETURN_IF_ERROR(AdvanceUnits(job));
      } else {
        SUMITO_RETURN_IF_ERROR(job.spec().has_fit() ? AdvanceFit(job) : AdvanceTraining(job));
      }
      next = jobs_.upper_bound(id);
    }
  }
  return absl::OkStatus();
}

void JobBoard::RegisterProduct(const v1::JobStatus& status) {
  if (status.product().name().empty()) return;
  v1::NamedEngine named;
  *named.mutable_engine() = status.product();
  named.set_job(status.id());
  named.set_parent(status.spec().engines(0).name());
  SaveEngine(database_, named);
}

absl::Status JobBoard::AdvanceUnits(LiveJob& job) {
  if (!job.ledger->ended() || hooks_.is_held(job)) return absl::OkStatus();
  if (const std::string& failure = job.ledger->logic().failure(); !failure.empty())
    return Fail(job, Failure("{}", failure));
  const v1::JobStatus status = Describe(job);
  return Stop(status, v1::DONE, [&] { RegisterProduct(status); });
}

absl::Status JobBoard::AdvanceFit(LiveJob& job) {
  if (!fit_) fit_.emplace(program_, directory_, job.id());
  job.waiting =
      fit_->job() == job.id() ? "" : fmt::format("waiting for fit {} to end", fit_->job());
  if (fit_->job() != job.id()) return absl::OkStatus();
  const std::optional<v1::FitOutput>& output = fit_->Poll();
  if (!output) return absl::OkStatus();
  if (!output->error().empty())
    return Fail(job, output->bad_input() ? BadInput("{}", output->error())
                                         : Failure("{}", output->error()));
  v1::JobStatus status = Describe(job);
  DescribeFit(*output, status);
  return Stop(status, v1::DONE, [&] {
    SaveFile(database_, status.product().built_in().weights(), output->weights());
    RegisterProduct(status);
  });
}

absl::Status JobBoard::AdvanceTraining(LiveJob& job) {
  if (!job.replan) return absl::OkStatus();
  const std::vector<v1::JobStatus> children = ChildrenOf(job.id());
  for (const v1::JobStatus& child : children) {
    if (child.state() == v1::FAILED)
      return Fail(job, Failure("{} (job {}): {}", child.step(), child.id(), child.error()));
  }
  StoredJob next = job.stored;
  next.status.set_seconds(job.Seconds());
  const TrainingPlan plan = PlanTraining(children, next.status);
  const auto register_versions = [&] {
    for (const v1::NamedEngine& version : plan.versions) SaveEngine(database_, version);
  };
  if (plan.done) return Stop(next.status, v1::DONE, register_versions);
  std::vector<StoredJob> started;
  SUMITO_RETURN_IF_ERROR(database_.Write([&] {
    register_versions();
    SaveJob(database_, next);
    for (const TrainingPlan::Step& step : plan.steps) {
      v1::JobStatus child;
      child.set_parent(job.id());
      child.set_step(step.name);
      child.set_parent_seconds(next.status.seconds());
      *child.mutable_spec() = step.spec;
      started.push_back(StoreNewJob(database_, std::move(child), ""));
    }
    return absl::OkStatus();
  }));
  job.stored = std::move(next);
  job.replan = false;
  for (StoredJob& child : started) job.failure.Update(Load(std::move(child)));
  return absl::OkStatus();
}

void JobBoard::Checkpoint() {
  for (const auto& [id, job] : jobs_) {
    StoredJob current = job->stored;
    if (job->ledger != nullptr) current.status = Describe(*job);
    current.status.set_seconds(job->Seconds());
    SaveJob(database_, current);
    // A tree is stored each time it has grown by half, so that storing it costs a fixed share.
    if (current.status.units() > job->saved_units * 3 / 2) SaveTreeOf(database_, *job);
  }
}

absl::Status JobBoard::VoidUnitsBy(const std::string& worker) {
  std::vector<StoredJob> reloaded;
  SUMITO_RETURN_IF_ERROR(database_.Write([&]() -> absl::Status {
    for (const auto& [id, first_unit] : FirstUnitsBy(database_, worker)) {
      SUMITO_ASSIGN_OR_RETURN(StoredJob job, LoadJob(database_, id));
      if (IsFinished(job.status.state())) {
        if (first_unit < job.status.units()) MarkSuspect(database_, id);
        continue;
      }
      DeleteBatchesBy(database_, id, worker);
      SUMITO_ASSIGN_OR_RETURN(std::unique_ptr<UnitLedger> ledger,
                              UnitLedger::Rebuild(database_, job.status));
      if (ledger->logic().IsAdaptive()) {
        // Everything after the first voided unit may have been planned from it.
        DeleteUnitsFrom(database_, id, first_unit);
        job.key = UniqueNumber();
      }
      ledger->logic().Describe(job.status);
      if (const LiveJob* live = Find(id)) job.status.set_seconds(live->Seconds());
      SaveJob(database_, job);
      if (Find(id) != nullptr) reloaded.push_back(std::move(job));
    }
    return absl::OkStatus();
  }));
  for (StoredJob& job : reloaded) {
    Unload(job.status.id());
    SUMITO_RETURN_IF_ERROR(Load(std::move(job)));
  }
  for (const auto& [id, job] : jobs_)
    job->stored.status.set_suspect(LoadJob(database_, id).value_or(StoredJob()).status.suspect());
  return absl::OkStatus();
}

}  // namespace sumito
