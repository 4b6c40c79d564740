#include "coordinator/scheduling/scheduler.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "coordinator/catalog/jobs/removal.h"
#include "coordinator/store/build_table.h"
#include "coordinator/store/bulk_writes.h"
#include "coordinator/store/catalog_tables.h"
#include "core/text/strings.h"
#include "eval/engines/engine_files.h"

namespace sumito {
namespace {

using std::chrono::milliseconds;

// For folding, and again for dispatching, in each turn.
constexpr milliseconds kTimeSlice{5};
constexpr milliseconds kSaveEvery{2000};
constexpr milliseconds kStorageRetry{1000};
// No more is issued while this many results wait to be stored, beyond one for each thread.
constexpr size_t kMaxBacklog = 64;

}  // namespace

Scheduler::Scheduler(Environment& environment, Database& database, Uploads& uploads,
                     TaskFiles& files, const SchedulerOptions& options)
    : options_(options),
      environment_(environment),
      database_(database),
      uploads_(uploads),
      files_(files),
      board_(environment),
      roster_(environment, AllQuarantined(database)),
      leases_(environment, board_, roster_, auditor_),
      crash_watch_(board_, leases_, roster_),
      builds_(environment, database, uploads, board_, leases_),
      dispatcher_(environment, board_, roster_, leases_, auditor_, builds_),
      lifecycle_(environment, database, uploads, files, board_, leases_, auditor_),
      saver_(database, environment, board_, lifecycle_),
      advancer_(environment, board_, lifecycle_, saver_, roster_, auditor_),
      intake_(environment, database, board_, lifecycle_, roster_, leases_, auditor_, builds_,
              options.audit_share),
      waits_(environment, board_, roster_, auditor_),
      last_tick_(environment.Now()),
      last_save_(last_tick_) {}

void Scheduler::Shutdown() {
  // The log has all that was acknowledged.
  if (Persist().ok()) saver_.SaveStatuses().IgnoreError();
}

bool Scheduler::Turn() {
  const Instant now = environment_.Now();
  if (now >= retry_storage_at_) {
    absl::Status status = Persist();
    if (absl::IsDataLoss(status) && SetAside(database_.subject(), status))
      status = absl::OkStatus();
    making_room_ = absl::IsResourceExhausted(status);
    stuck_ = !status.ok() && !making_room_;
    if (!status.ok() && storage_error_.ok()) {
      spdlog::error("intake is paused until the store can be written, and nothing is lost: {}",
                    MessageOf(status));
      board_.NoteChange();
    }
    if (status.ok() && !storage_error_.ok()) spdlog::warn("the store can be written again");
    if (!status.ok()) retry_storage_at_ = now + kStorageRetry;
    storage_error_ = status;
  }
  if (making_room_) {
    const absl::StatusOr<bool> more = MakeRoom();
    stuck_ = !more.ok();
    making_room_ = more.value_or(false);
    if (!making_room_) board_.NoteChange();
  }
  bool dispatched = true;
  if (storage_error_.ok()) {
    for (const std::shared_ptr<WorkerLink>& link : std::exchange(held_back_, {})) link->ReadNext();
    if (intake_.backlog() <= kMaxBacklog + roster_.slots())
      dispatched = dispatcher_.Dispatch(environment_.Now() + kTimeSlice);
    // A fit that nobody has taken need not wait for the tick to get a worker.
    board_.long_task_queue().FindFirst([&](LiveJob& job) {
      waits_.CheckWorkers(job);
      return true;
    });
  }
  if (now - last_tick_ >= kTick) Tick();
  roster_.Flush();
  if (making_room_) return true;
  return storage_error_.ok() &&
         (!dispatched || board_.has_awake() || intake_.has_checked() || saver_.has_work() ||
          builds_.has_work() || !intake_.accused().empty());
}

absl::Status Scheduler::Persist() {
  for (auto& accused = intake_.accused(); !accused.empty(); accused.erase(accused.begin()))
    SUMITO_RETURN_IF_ERROR(Quarantine(accused.begin()->first, accused.begin()->second));
  for (const auto& [ref, failure] : builds_.TakeFailures()) {
    if (LiveJob* job = board_.Find(ref)) lifecycle_.Fail(*job, failure);
  }
  SUMITO_RETURN_IF_ERROR(builds_.Commit());
  SUMITO_RETURN_IF_ERROR(intake_.Commit());
  SUMITO_RETURN_IF_ERROR(saver_.WriteSome());
  return advancer_.Advance(environment_.Now() + kTimeSlice);
}

bool Scheduler::SetAside(uint64_t subject, const absl::Status& damage) {
  if (LiveJob* job = board_.Find(subject)) {
    // The second time, it is the job's own row or checkpoint that cannot be written.
    if (!job->ending) {
      lifecycle_.Fail(*job, damage);
      return true;
    }
    if (job->ending->state == v1::DONE) job->ending = {v1::FAILED, damage};
    spdlog::error("job {} cannot be saved: {}", subject, MessageOf(damage));
    return lifecycle_.Abandon(*job, /*regardless=*/true).ok();
  }
  bool was_garbage = false;
  const absl::Status status = database_.Write([&] {
    was_garbage = GiveUpGarbage(database_, subject);
    return absl::OkStatus();
  });
  return status.ok() && was_garbage;
}

absl::StatusOr<bool> Scheduler::MakeRoom() {
  for (const auto& [id, job] : board_.jobs()) {
    if (job->parent != nullptr || !job->ending || job->ending->state == v1::DONE) continue;
    SUMITO_RETURN_IF_ERROR(lifecycle_.Abandon(*job, /*regardless=*/false));
    return true;
  }
  if (!HasGarbage(database_)) return false;
  SUMITO_RETURN_IF_ERROR(database_.WriteUsingReserve([&] {
    SweepGarbage(database_, /*gently=*/true);
    return absl::OkStatus();
  }));
  return true;
}

absl::Status Scheduler::Change(const v1::ChangeJobRequest& request) {
  SUMITO_RETURN_IF_ERROR(lifecycle_.Change(request));
  if (request.change() == v1::ChangeJobRequest::DELETE) saver_.NoteGarbage();
  // Whoever asked is told of a failure only after another try.
  retry_storage_at_ = {};
  stuck_ = false;
  return absl::OkStatus();
}

void Scheduler::Tick() {
  const Instant now = environment_.Now();
  // Time for which the coordinator was frozen, busy or not reading is nobody else's silence.
  const Instant::duration since = now - std::exchange(last_tick_, now);
  const Instant::duration excused =
      storage_error_.ok() ? std::max<Instant::duration>(since - 2 * kTick, {}) : since;
  for (const auto& [link, worker] : roster_.sessions()) worker->last_heard += excused;
  Expel(
      [&](const WorkerSession& worker) {
        const bool silent = now - worker.last_heard > options_.lease;
        if (silent && worker.local) environment_.ReplaceLocalWorker(worker.name());
        return silent;
      },
      absl::DeadlineExceededError("the worker was silent for too long, and lost its leases"));
  std::erase_if(unintroduced_, [&](const auto& entry) {
    const bool late = now - entry.second > options_.lease;
    if (late) entry.first->Close(absl::DeadlineExceededError("the worker never said hello"));
    return late;
  });
  for (const auto& [job, failure] : crash_watch_.Judge(now)) lifecycle_.Fail(*job, failure);
  waits_.Tick();
  if (storage_error_.ok()) dispatcher_.ReissueOverdue();
  if (now - last_save_ < kSaveEvery) return;
  last_save_ = now;
  saver_.SaveChanged();
  roster_.ForgetDeparted();
  uploads_.DropStale(now);
  files_.DropStale(now);
}

v1::JobStatus Scheduler::Describe(LiveJob& job, bool afresh) {
  v1::JobStatus status = afresh ? board_.Describe(job) : job.stored.status;
  waits_.Explain(job, status);
  if (!storage_error_.ok()) {
    status.set_waiting("intake is paused until the store can be written: " +
                       ToUtf8(MessageOf(storage_error_)));
  }
  return status;
}

void Scheduler::OnOpened(const std::shared_ptr<WorkerLink>& link) {
  unintroduced_[link] = environment_.Now();
  link->ReadNext();
}

void Scheduler::Greet(const std::shared_ptr<WorkerLink>& link, const v1::WorkerMessage& message) {
  const absl::StatusOr<WorkerSession*> admitted = message.has_hello()
                                                      ? roster_.Admit(link, message.hello())
                                                      : BadInput("a worker must say hello first");
  if (!admitted.ok()) {
    spdlog::warn("refused the worker {}: {}", Quote(message.hello().name()),
                 MessageOf(admitted.status()));
    return link->Close(admitted.status());
  }
  WorkerSession& worker = **admitted;
  worker.local = link->token_name().empty() && environment_.IsLocalWorker(worker.name());
  spdlog::log(roster_.sessions().size() <= 100 ? spdlog::level::info : spdlog::level::debug,
              "the worker {} joined with {} threads ({})", worker.name(), worker.threads(),
              worker.hello.simd());
  crash_watch_.NoteReturn(worker.hello.instance());
  roster_.Outbox(worker).set_heartbeat_ms(static_cast<uint32_t>(options_.lease.count() / 4));
  link->ReadNext();
}

void Scheduler::OnMessage(const std::shared_ptr<WorkerLink>& link, v1::WorkerMessage message) {
  if (unintroduced_.erase(link) > 0) return Greet(link, message);
  WorkerSession* worker = roster_.Find(link.get());
  if (worker == nullptr) return;
  worker->last_heard = environment_.Now();
  if (message.has_result()) intake_.Receive(*worker, std::move(*message.mutable_result()));
  if (message.has_progress()) NoteProgress(*worker, message.progress());
  if (LeaseRecord* lease =
          message.has_started() ? leases_.Find(*worker, message.started()) : nullptr)
    lease->started = true;
  if (message.has_draining()) roster_.Drain(*worker);
  if (storage_error_.ok()) {
    link->ReadNext();
  } else {
    held_back_.push_back(link);
  }
}

// A checkpoint counts once all its parts have come, in order.
void Scheduler::NoteProgress(const WorkerSession& worker, const v1::TaskProgress& progress) {
  LeaseRecord* lease = leases_.Find(worker, progress.lease());
  if (lease == nullptr || !lease->task->has_fit()) return;
  DispatchNotes& notes = board_.Find(lease->job)->dispatch;
  if (progress.share() > 0 && progress.share() <= 1) notes.task_progress = progress.share();
  if (progress.checkpoint().empty() || progress.checkpoint_bytes() > kMaxFileBytes) return;
  if (progress.checkpoint_offset() == 0) lease->checkpoint.clear();
  if (progress.checkpoint_offset() != lease->checkpoint.size() ||
      lease->checkpoint.size() + progress.checkpoint().size() > progress.checkpoint_bytes()) {
    return;
  }
  lease->checkpoint.reserve(progress.checkpoint_bytes());
  lease->checkpoint += progress.checkpoint();
  if (lease->checkpoint.size() == progress.checkpoint_bytes())
    notes.task_checkpoint = files_.AddBytes(std::exchange(lease->checkpoint, {}));
}

void Scheduler::OnClosed(const std::shared_ptr<WorkerLink>& link) {
  unintroduced_.erase(link);
  if (WorkerSession* worker = roster_.Find(link.get()))
    Drop(*worker, absl::UnavailableError("the connection ended"), /*vanished=*/!worker->draining);
  link->Close(absl::UnavailableError("the connection ended"));
}

void Scheduler::Drop(WorkerSession& worker, const absl::Status& status, bool vanished) {
  spdlog::log(roster_.sessions().size() <= 100 ? spdlog::level::info : spdlog::level::debug,
              "the worker {} left: {}", worker.name(), MessageOf(status));
  if (!worker.draining) worker.record->status.set_faults(worker.record->status.faults() + 1);
  crash_watch_.Dismiss(worker, vanished, environment_.Now());
  worker.link->Close(status);
  roster_.Remove(worker);
}

void Scheduler::Expel(absl::FunctionRef<bool(const WorkerSession&)> unwanted,
                      const absl::Status& status) {
  std::vector<WorkerSession*> expelled;
  for (const auto& [link, worker] : roster_.sessions()) {
    if (unwanted(*worker)) expelled.push_back(worker.get());
  }
  std::ranges::sort(expelled, {}, &WorkerSession::number);
  for (WorkerSession* worker : expelled) Drop(*worker, status, /*vanished=*/false);
}

absl::Status Scheduler::Quarantine(const std::string& worker, const std::string& reason) {
  if (!roster_.IsQuarantined(worker)) {
    spdlog::warn("the worker {} is quarantined, and its units will be replayed: {}", worker,
                 reason);
  }
  roster_.SetQuarantine(worker, reason);
  Expel([&](const WorkerSession& session) { return session.name() == worker; },
        absl::PermissionDeniedError("this worker is quarantined: " + reason));
  intake_.ForgetWorker(worker);
  VoidedJobs voided;
  SUMITO_RETURN_IF_ERROR(database_.Write([&]() -> absl::Status {
    SaveQuarantine(database_, worker, reason);
    DeleteBuildsBy(database_, worker);
    SUMITO_ASSIGN_OR_RETURN(
        voided, VoidUnitsBy(database_, worker, [&] { return environment_.RandomNumber(); }));
    return absl::OkStatus();
  }));
  builds_.ForgetBuilds();
  saver_.NoteGarbage();
  for (const StoredJob& stored : voided.replayed) {
    if (LiveJob* job = board_.Find(stored.status.id())) lifecycle_.Reload(*job, stored);
  }
  for (const uint64_t id : voided.suspect) {
    if (LiveJob* job = board_.Find(id)) job->stored.status.set_suspect(true);
  }
  return absl::OkStatus();
}

absl::Status Scheduler::Readmit(const std::string& worker) {
  if (!roster_.IsQuarantined(worker))
    return Error(absl::StatusCode::kNotFound, "no worker named {} is quarantined", Quote(worker));
  SUMITO_RETURN_IF_ERROR(database_.Write([&] {
    SaveQuarantine(database_, worker, "");
    return absl::OkStatus();
  }));
  roster_.SetQuarantine(worker, "");
  return absl::OkStatus();
}

}  // namespace sumito
