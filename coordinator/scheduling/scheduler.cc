#include "coordinator/scheduling/scheduler.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "coordinator/store/catalog_tables.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kTick{250};
constexpr milliseconds kFitPoll{10};
constexpr milliseconds kCheckpointEvery{2000};
constexpr milliseconds kStorageRetry{1000};

}  // namespace

Scheduler::Scheduler(std::unique_ptr<Database> database, Uploads& uploads,
                     const DataDirectory& directory, const SchedulerOptions& options)
    : options_(options),
      database_(std::move(database)),
      uploads_(uploads),
      board_(*database_, uploads, directory, options.program,
             {.on_unload =
                  [this](LiveJob& job) {
                    dispatcher_.Revoke(job);
                    intake_.Forget(job);
                  },
              .is_held = [this](LiveJob& job) { return IsHeld(job); }}),
      roster_(AllQuarantined(*database_)),
      dispatcher_(board_, roster_, auditor_),
      intake_(*database_, board_, roster_, dispatcher_, auditor_, options.audit_share),
      local_workers_(options.program, directory.path()),
      thread_([this] { Run(); }) {}

Scheduler::~Scheduler() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  posted_.notify_one();
  thread_.join();
}

void Scheduler::Post(std::function<void()> work) {
  const std::scoped_lock lock(mutex_);
  inbox_.push_back(std::move(work));
  posted_.notify_one();
}

void Scheduler::AwaitChange(uint64_t seen, milliseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return changes_ > seen; });
}

void Scheduler::Run() {
  for (bool stopping = false; !stopping;) {
    std::unique_lock lock(mutex_);
    if (std::exchange(changes_, board_.changes()) != board_.changes()) changed_.notify_all();
    posted_.wait_for(lock, board_.is_fitting() ? kFitPoll : kTick,
                     [&] { return stopping_ || !inbox_.empty(); });
    stopping = stopping_;
    const std::vector<std::function<void()>> posted = std::exchange(inbox_, {});
    lock.unlock();
    for (const std::function<void()>& work : posted) work();
    Turn();
  }
  local_workers_.Clear();
  intake_.Commit(/*checkpoint=*/!board_.jobs().empty())
      .IgnoreError();  // The log has all that was acknowledged.
}

void Scheduler::Turn() {
  const Clock::time_point now = Clock::now();
  if (now >= retry_storage_at_) {
    const bool checkpoint = !board_.jobs().empty() && now - last_checkpoint_ >= kCheckpointEvery;
    const absl::Status status = Persist(checkpoint);
    if (checkpoint) last_checkpoint_ = now;
    if (!status.ok() && storage_error_.ok())
      spdlog::error("intake is paused until the store can be written, and nothing is lost: {}",
                    MessageOf(status));
    if (status.ok() && !storage_error_.ok()) spdlog::warn("the store can be written again");
    if (!status.ok()) retry_storage_at_ = now + kStorageRetry;
    storage_error_ = status;
  }
  if (storage_error_.ok()) {
    for (const std::shared_ptr<WorkerLink>& link : std::exchange(held_back_, {})) link->ReadNext();
    dispatcher_.Dispatch();
  }
  if (now - last_tick_ >= kTick) Tick();
  roster_.Flush();
}

absl::Status Scheduler::Persist(bool checkpoint) {
  for (auto& accused = intake_.accused(); !accused.empty(); accused.erase(accused.begin())) {
    SUMITO_RETURN_IF_ERROR(Quarantine(accused.begin()->first, accused.begin()->second));
  }
  SUMITO_RETURN_IF_ERROR(intake_.Commit(checkpoint));
  return board_.Advance();
}

void Scheduler::Tick() {
  const Clock::time_point now = Clock::now();
  // Time for which the coordinator was frozen, busy or not reading is nobody else's silence.
  const Clock::duration since = now - std::exchange(last_tick_, now);
  const Clock::duration excused =
      storage_error_.ok() ? std::max<Clock::duration>(since - 2 * kTick, {}) : since;
  for (const auto& [link, worker] : roster_.sessions()) worker->last_heard += excused;
  Expel([&](const WorkerSession& worker) { return now - worker.last_heard > options_.lease; },
        absl::DeadlineExceededError("the worker was silent for too long, and lost its leases"));
  std::erase_if(unintroduced_, [&](const auto& entry) {
    const bool late = now - entry.second > options_.lease;
    if (late) entry.first->Close(absl::DeadlineExceededError("the worker never said hello"));
    return late;
  });
  auditor_.DropIf([&](const Auditor::Audit& audit) {
    return board_.Find(audit.job) == nullptr || board_.Find(audit.job)->stored.key != audit.job_key;
  });
  if (storage_error_.ok()) dispatcher_.ReissueOverdue();
  local_workers_.Supervise();
  roster_.ForgetDeparted();
  uploads_.DropStale();
  ExplainWaits();
}

void Scheduler::ExplainWaits() {
  for (const auto& entry : board_.jobs()) {
    LiveJob& job = *entry.second;
    if (job.ledger == nullptr) continue;
    const auto able = [&](const auto& worker) { return Dispatcher::CanPlay(*worker.second, job); };
    job.waiting.clear();
    if (!storage_error_.ok()) {
      job.waiting = "intake is paused until the store can be written: " + MessageOf(storage_error_);
    } else if (job.ledger->ended() && auditor_.Any([&](const Auditor::Audit& a) {
                 return a.job == job.id() && a.votes.size() > 1 && !a.is_out;
               })) {
      job.waiting = "workers disagree about some games; waiting for another worker to settle it";
    } else if (std::ranges::none_of(roster_.sessions(), able) &&
               SecondsBetween(job.resumed, Clock::now()) > 1) {
      job.waiting = roster_.sessions().empty() || !UsesExternalEngines(job.spec())
                        ? "waiting for a worker"
                        : "waiting for a worker with --allow-external";
    }
  }
}

// A disagreement must be settled. An audit that has not begun is waited for only if someone could
// take it.
bool Scheduler::IsHeld(LiveJob& job) {
  return auditor_.Any([&](const Auditor::Audit& audit) {
    return audit.job == job.id() && audit.job_key == job.stored.key &&
           (audit.votes.size() > 1 ||
            std::ranges::any_of(roster_.sessions(), [&](const auto& worker) {
              return Dispatcher::CanPlay(*worker.second, job) &&
                     !audit.HasVoteBy(worker.second->name());
            }));
  });
}

void Scheduler::OnOpened(const std::shared_ptr<WorkerLink>& link) {
  unintroduced_[link] = Clock::now();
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
  worker.local = link->token_name().empty() && local_workers_.Owns(worker.name());
  spdlog::log(roster_.sessions().size() <= 100 ? spdlog::level::info : spdlog::level::debug,
              "the worker {} joined with {} threads ({})", worker.name(), worker.threads(),
              worker.hello.simd());
  roster_.Outbox(worker).set_heartbeat_ms(static_cast<uint32_t>(options_.lease.count() / 4));
  dispatcher_.Offer(worker);
  link->ReadNext();
}

void Scheduler::OnMessage(const std::shared_ptr<WorkerLink>& link, v1::WorkerMessage message) {
  if (unintroduced_.erase(link) > 0) return Greet(link, message);
  WorkerSession* worker = roster_.Find(link.get());
  if (worker == nullptr) return;
  worker->last_heard = Clock::now();
  if (message.has_result()) intake_.Receive(*worker, std::move(*message.mutable_result()));
  if (message.has_started()) dispatcher_.NoteStarted(*worker, message.started());
  if (message.has_draining()) {
    worker->draining = true;
    dispatcher_.Offer(*worker);
  }
  if (storage_error_.ok()) {
    link->ReadNext();
  } else {
    held_back_.push_back(link);
  }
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
  dispatcher_.Dismiss(worker, vanished);
  worker.link->Close(status);
  roster_.Remove(worker);
}

void Scheduler::Expel(absl::FunctionRef<bool(const WorkerSession&)> unwanted,
                      const absl::Status& status) {
  std::vector<WorkerSession*> expelled;
  for (const auto& [link, worker] : roster_.sessions()) {
    if (unwanted(*worker)) expelled.push_back(worker.get());
  }
  for (WorkerSession* worker : expelled) Drop(*worker, status, /*vanished=*/false);
}

// The units go first: if the coordinator dies in between, the worker is simply caught again.
absl::Status Scheduler::Quarantine(const std::string& worker, const std::string& reason) {
  if (!roster_.IsQuarantined(worker))
    spdlog::warn("the worker {} is quarantined, and its units will be replayed: {}", worker,
                 reason);
  roster_.SetQuarantine(worker, reason);
  Expel([&](const WorkerSession& session) { return session.name() == worker; },
        absl::PermissionDeniedError("this worker is quarantined: " + reason));
  intake_.Forget(worker);
  SUMITO_RETURN_IF_ERROR(intake_.Commit(/*checkpoint=*/false));
  SUMITO_RETURN_IF_ERROR(board_.VoidUnitsBy(worker));
  return database_->Write([&] {
    SaveQuarantine(*database_, worker, reason);
    return absl::OkStatus();
  });
}

absl::Status Scheduler::Readmit(const std::string& worker) {
  if (!roster_.IsQuarantined(worker))
    return Error(absl::StatusCode::kNotFound, "no worker named {} is quarantined", Quote(worker));
  SUMITO_RETURN_IF_ERROR(database_->Write([&] {
    SaveQuarantine(*database_, worker, "");
    return absl::OkStatus();
  }));
  roster_.SetQuarantine(worker, "");
  return absl::OkStatus();
}

}  // namespace sumito
