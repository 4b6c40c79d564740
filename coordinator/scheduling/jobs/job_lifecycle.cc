#include "coordinator/scheduling/jobs/job_lifecycle.h"

#include <spdlog/spdlog.h>

#include "coordinator/catalog/jobs/removal.h"
#include "coordinator/store/audit_table.h"
#include "coordinator/store/catalog_tables.h"
#include "core/search/searcher.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

absl::Status CheckRevision(const v1::JobStatus& job) {
  for (const v1::Engine& engine : job.spec().engines()) {
    const uint32_t revision = engine.built_in().search_revision();
    if (!engine.has_built_in() || revision == kSearchRevision) continue;
    return Error(absl::StatusCode::kFailedPrecondition,
                 "job {} cannot resume: it began under search revision {}, and under this Sumito's "
                 "revision {} its engines play other games. Finish it with the Sumito that began "
                 "it, or start it again",
                 job.id(), revision, kSearchRevision);
  }
  return absl::OkStatus();
}

struct LoadedJob {
  v1::JobStatus status;
  absl::Status error;
  std::unique_ptr<UnitLedger> ledger;
  v1::Needs needs;
  std::vector<TaskFiles::Hold> files;
  std::vector<v1::Audit> audits;

  absl::Status ReadFrom(Database& database, TaskFiles& task_files, const std::atomic<bool>& stop) {
    StoreInputs inputs(database, nullptr, &task_files);
    SUMITO_ASSIGN_OR_RETURN(ledger, RebuildJob(database, status, inputs, stop));
    files = inputs.TakeHolds();
    needs = ledger->logic().Needs();
    needs.set_platform(PlatformOfEngines(database, status.spec()));
    audits = LoadAudits(database, status.id());
    // Its own row may be older than its newest step's.
    for (const v1::JobStatus& step : ListJobs(database, status.id(), 0, 1))
      status.set_seconds(std::max(status.seconds(), step.parent_seconds()));
    DescribeWith(ledger->logic(), status);
    return absl::OkStatus();
  }
};

}  // namespace

NewJob JobLifecycle::MakeNewJob(v1::JobSpec spec) {
  NewJob job = {.key = environment_.RandomNumber()};
  *job.status.mutable_spec() = std::move(spec);
  job.status.set_created_unix(environment_.UnixSeconds());
  return job;
}

absl::StatusOr<uint64_t> JobLifecycle::Submit(v1::JobSpec spec, const std::string& request_id) {
  NewJob asked = MakeNewJob(std::move(spec));
  asked.request_id = request_id;
  StoredJob job;
  SUMITO_RETURN_IF_ERROR(database_.Write([&]() -> absl::Status {
    SUMITO_ASSIGN_OR_RETURN(
        job, StoreSubmission(database_, uploads_, std::move(asked),
                             [&](uint64_t id) { return board_.Find(id) != nullptr; }));
    return absl::OkStatus();
  }));
  if (job.status.state() == v1::RUNNING) SUMITO_RETURN_IF_ERROR(Resume(job.status.id()));
  return job.status.id();
}

absl::Status JobLifecycle::TakeUp(uint64_t id) {
  const absl::StatusOr<StoredJob> job = LoadJobRow(database_, id);
  SUMITO_RETURN_IF_ERROR(database_.TakeError());
  return job.ok() && job->status.state() == v1::RUNNING ? Resume(id) : job.status();
}

void JobLifecycle::Load(LiveJob& job) {
  const auto loaded = std::make_shared<LoadedJob>(LoadedJob{job.stored.status});
  const auto read = [loaded, &environment = environment_, &files = files_] {
    loaded->error = environment.ReadStore([&](Database& database) {
      return loaded->ReadFrom(database, files, environment.stopping());
    });
  };
  board_.Lend(job, Lane::kLoadJobs, read, [this, loaded](LiveJob& back) {
    board_.NoteChange();
    if (absl::IsCancelled(loaded->error)) return;
    if (!loaded->error.ok()) return Fail(back, loaded->error);
    back.loaded_at = environment_.Now();
    back.clock.Set(loaded->status.seconds());
    back.UpdateCopy(loaded->status);
    back.stored.status = std::move(loaded->status);
    back.ledger = std::move(loaded->ledger);
    back.needs = std::move(loaded->needs);
    back.files = std::move(loaded->files);
    back.roster_seen = 0;
    for (v1::Audit& audit : loaded->audits) {
      if (audit.job_key() == back.stored.key) auditor_.Restore(std::move(audit));
    }
  });
}

absl::Status JobLifecycle::SetStates(uint64_t id, v1::JobState state,
                                     std::vector<StoredJob>& changed) {
  SUMITO_ASSIGN_OR_RETURN(StoredJob job, LoadJob(database_, id));
  if (state == v1::RUNNING) SUMITO_RETURN_IF_ERROR(CheckRevision(job.status));
  if (job.status.state() != state) {
    job.status.set_state(state);
    if (state == v1::RUNNING) job.status.clear_error();
    SaveJob(database_, job);
  }
  changed.push_back(std::move(job));
  for (const uint64_t step : UnfinishedChildIds(database_, id))
    SUMITO_RETURN_IF_ERROR(SetStates(step, state, changed));
  return absl::OkStatus();
}

absl::Status JobLifecycle::Resume(uint64_t id) {
  if (board_.Find(id) != nullptr) return absl::OkStatus();
  std::vector<StoredJob> family;
  SUMITO_RETURN_IF_ERROR(database_.WriteUsingReserve([&] {
    family.clear();
    return SetStates(id, v1::RUNNING, family);
  }));
  for (StoredJob& job : family) {
    spdlog::info("job {} ({}) is running", job.status.id(), job.status.kind());
    Load(board_.Add(std::move(job)));
  }
  return absl::OkStatus();
}

void JobLifecycle::ResumeInterrupted() {
  for (const uint64_t id : RunningJobIds(database_)) {
    if (const absl::Status status = Resume(id); !status.ok()) spdlog::warn("{}", MessageOf(status));
  }
}

absl::Status JobLifecycle::Change(const v1::ChangeJobRequest& request) {
  const uint64_t id = request.id();
  const bool deletes = request.change() == v1::ChangeJobRequest::DELETE;
  StoredJob stored;
  SUMITO_RETURN_IF_ERROR(database_.Read([&]() -> absl::Status {
    absl::StatusOr<StoredJob> loaded = LoadJob(database_, id);
    if (deletes && database_.TakeDamage()) return absl::OkStatus();
    SUMITO_ASSIGN_OR_RETURN(stored, std::move(loaded));
    return absl::OkStatus();
  }));
  const v1::JobState state = stored.status.state();
  if (stored.status.parent() != 0)
    return BadInput("job {} is a step of job {}; change that one", id, stored.status.parent());
  LiveJob* live = board_.Find(id);
  if (live != nullptr && live->ending) return absl::AbortedError("the job is stopping");
  if (deletes) {
    if (live != nullptr) return BadInput("job {} is running; pause or cancel it first", id);
    return database_.WriteUsingReserve([&] { return RemoveJob(database_, id); });
  }
  if (request.change() == v1::ChangeJobRequest::RESUME) {
    if (state == v1::CANCELLED) return BadInput("job {} was cancelled, and cannot be resumed", id);
    return state == v1::DONE ? absl::OkStatus() : Resume(id);
  }
  if (request.change() == v1::ChangeJobRequest::SET_PRIORITY)
    return SetPriority(std::move(stored), request.priority());
  const v1::JobState wanted =
      request.change() == v1::ChangeJobRequest::PAUSE ? v1::PAUSED : v1::CANCELLED;
  if (state == wanted) return absl::OkStatus();
  if (IsFinished(state))
    return BadInput("job {} is already {}", id, Lower(v1::JobState_Name(state)));
  if (live == nullptr) return StopStored(stored, wanted);
  Stop(*live, {wanted});
  return absl::OkStatus();
}

absl::Status JobLifecycle::SetPriority(StoredJob stored, int32_t priority) {
  if (IsFinished(stored.status.state()))
    return BadInput("job {} is already {}", stored.status.id(),
                    Lower(v1::JobState_Name(stored.status.state())));
  stored.status.mutable_spec()->set_priority(priority);
  SUMITO_RETURN_IF_ERROR(database_.Write([&] {
    SaveJob(database_, stored);
    return absl::OkStatus();
  }));
  if (LiveJob* live = board_.Find(stored.status.id())) board_.SetPriority(*live, priority);
  return absl::OkStatus();
}

// An interrupted job's row may be behind its log, so it is loaded to be saved in good order.
absl::Status JobLifecycle::StopStored(const StoredJob& stored, v1::JobState state) {
  if (stored.status.state() == v1::RUNNING && Resume(stored.status.id()).ok()) {
    Stop(*board_.Find(stored.status.id()), {state});
    return absl::OkStatus();
  }
  std::vector<StoredJob> changed;
  return database_.WriteUsingReserve([&] { return SetStates(stored.status.id(), state, changed); });
}

void JobLifecycle::RegisterEngines(uint64_t job, const std::vector<v1::NamedEngine>& engines) {
  for (v1::NamedEngine engine : engines) {
    engine.set_job(job);
    engine.set_created_unix(environment_.UnixSeconds());
    SaveEngine(database_, engine);
  }
}

absl::Status JobLifecycle::StartSteps(LiveJob& job, const StepPlan& plan) {
  if (plan.steps.empty() && plan.engines.empty()) return absl::OkStatus();
  std::vector<StoredJob> started;
  absl::Status status = database_.Write([&]() -> absl::Status {
    RegisterEngines(job.id(), plan.engines);
    for (const StepPlan::Step& step : plan.steps) {
      NewJob next = MakeNewJob(step.spec);
      next.status.set_parent(job.id());
      next.status.set_step(step.name);
      next.status.set_filler(step.filler);
      next.status.set_parent_seconds(job.clock.Seconds(environment_.Now()));
      SUMITO_ASSIGN_OR_RETURN(started.emplace_back(), StoreNewJob(database_, std::move(next)));
    }
    return absl::OkStatus();
  });
  // Trying again helps only where the disk is at fault.
  if (absl::IsInternal(status) || absl::IsResourceExhausted(status)) return status;
  if (!status.ok()) {
    Fail(job, status);
    return absl::OkStatus();
  }
  for (StoredJob& step : started) {
    job.ledger->logic().NoteStep(step.status);
    Load(board_.Add(std::move(step)));
  }
  return absl::OkStatus();
}

void JobLifecycle::Stop(LiveJob& job, LiveJob::Ending ending) {
  if (job.ending) return;
  const v1::JobState of_steps = ending.state == v1::CANCELLED ? v1::CANCELLED : v1::PAUSED;
  job.ending = std::move(ending);
  leases_.Revoke(job);
  board_.Wake(job);
  for (const uint64_t step : job.steps) Stop(*board_.Find(step), {of_steps});
}

void JobLifecycle::ListFamily(LiveJob& job, std::vector<LiveJob*>& steps_first) {
  for (const uint64_t step : job.steps) ListFamily(*board_.Find(step), steps_first);
  steps_first.push_back(&job);
}

absl::Status JobLifecycle::Abandon(LiveJob& job, bool regardless) {
  std::vector<LiveJob*> family;
  ListFamily(job, family);
  std::vector<v1::JobStatus> statuses;
  for (LiveJob* member : family) {
    v1::JobStatus& status = statuses.emplace_back(board_.Describe(*member));
    const LiveJob::Ending ending = member->ending.value_or(LiveJob::Ending());
    // One that is done has its products stored when it is resumed.
    status.set_state(ending.state == v1::DONE ? v1::PAUSED : ending.state);
    status.set_error(ToUtf8(MessageOf(ending.failure)));
    status.set_bad_input(absl::IsInvalidArgument(ending.failure));
  }
  absl::Status written = database_.WriteUsingReserve([&] {
    for (size_t i = 0; i < family.size(); ++i)
      SaveJob(database_, {statuses[i], family[i]->stored.key});
    return absl::OkStatus();
  });
  if (!written.ok() && !regardless) return written;
  for (size_t i = 0; i < family.size(); ++i) {
    family[i]->stored.status = std::move(statuses[i]);
    Finish(*family[i]);
  }
  return absl::OkStatus();
}

void JobLifecycle::Finish(LiveJob& job) {
  const v1::JobStatus& status = job.stored.status;
  spdlog::info("job {} is {}: {}", job.id(), Lower(v1::JobState_Name(status.state())),
               status.error().empty() ? status.headline() : status.error());
  if (LiveJob* parent = job.parent) {
    parent->ended_steps.push_back(status);
    board_.Wake(*parent);
  }
  auditor_.ForgetJob(job.id());
  board_.Remove(job);
}

void JobLifecycle::Reload(LiveJob& job, const StoredJob& stored) {
  leases_.Revoke(job);
  auditor_.ForgetJob(job.id());
  board_.Unload(job);
  job.stored = stored;
  job.stored.status.set_seconds(job.clock.Seconds(environment_.Now()));
  // It may have been about to end on the strength of those units.
  if (job.ending && (job.ending->state == v1::DONE || job.ending->state == v1::FAILED)) {
    job.ending.reset();
    if (job.parent != nullptr && job.parent->ending) job.ending = {v1::PAUSED};
  }
  Load(job);
}

}  // namespace sumito
