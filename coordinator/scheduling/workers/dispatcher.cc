#include "coordinator/scheduling/workers/dispatcher.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <vector>

#include "coordinator/scheduling/workers/batch_size.h"
#include "coordinator/scheduling/workers/matching.h"

namespace sumito {

bool Dispatcher::Dispatch(Instant deadline) {
  // Each is asked, since asking clears it.
  const std::array news = {board_.TakeOffered(), roster_.TakeFreed(), auditor_.TakeOffered()};
  if (!unfinished_ && std::ranges::count(news, true) == 0) return true;
  DispatchLongTasks();
  unfinished_ = !DispatchBatches(roster_.idle(), /*idle=*/true, deadline) ||
                !DispatchBatches(roster_.without_spare_batch(), /*idle=*/false, deadline);
  roster_.TakeFreed();  // Its own leases are no news.
  return !unfinished_;
}

LiveJob* Dispatcher::NextJob(JobQueue& queue, absl::FunctionRef<bool(LiveJob&)> wants) {
  std::vector<LiveJob*> drained;
  LiveJob* chosen = queue.FindFirst([&](LiveJob& job) {
    if (job.has_logic() && job.takes_results() && !job.ledger->Unclaimed(1).empty())
      return wants(job);
    drained.push_back(&job);
    return false;
  });
  for (const LiveJob* job : drained) queue.Remove(*job);
  return chosen;
}

void Dispatcher::IssueUnits(WorkerSession& worker, LiveJob& job, Range range) {
  auto task = std::make_shared<v1::Batch>();
  job.ledger->logic().Plan(range, *task);
  job.ledger->Claim(range);
  leases_.Issue(worker, job, range, std::move(task), /*is_audit=*/false);
}

void Dispatcher::DispatchLongTasks() {
  WorkerSession* worker = nullptr;
  const auto placed = [&](const LiveJob& job) {
    return (worker = BestWorkerForFit(job)) != nullptr;
  };
  while (LiveJob* job = NextJob(board_.long_task_queue(), placed)) {
    last_fitter_ = worker->hello.instance();
    IssueUnits(*worker, *job, job->ledger->Unclaimed(1));
  }
}

// If no worker has the memory, the largest is left to say how much it would take.
WorkerSession* Dispatcher::BestWorkerForFit(const LiveJob& job) const {
  const auto merit = [&](const WorkerSession& worker) {
    const bool has_memory = HasMemoryForFit(worker.hello, job.needs);
    return std::tuple(has_memory, has_memory ? 0 : worker.hello.memory_mb(),
                      worker.long_task_slots == 0, FitThreadsOf(worker.hello, job.needs),
                      worker.hello.instance() == last_fitter_, ~worker.number);
  };
  WorkerSession* best = nullptr;
  for (const auto& [link, worker] : roster_.sessions()) {
    if (SlotsFor(*worker, job) > 0 && (best == nullptr || merit(*worker) > merit(*best)))
      best = worker.get();
  }
  return best != nullptr && best->long_task_slots == 0 ? best : nullptr;
}

// One batch each in turn, so that a small job is spread over all of them.
bool Dispatcher::DispatchBatches(const Roster::Workers& workers, bool idle, Instant deadline) {
  for (bool served = true; std::exchange(served, false);) {
    for (auto next = workers.begin(); next != workers.end();) {
      if (board_.queue().empty() && !auditor_.has_waiting()) return true;
      const auto [number, worker] = *next;
      if (Serve(*worker, idle)) {
        served = true;
        if (environment_.Now() > deadline) return false;
      }
      next = workers.upper_bound(number);
    }
  }
  return true;
}

bool Dispatcher::ServeAudit(WorkerSession& worker) {
  const v1::Audit* audit = auditor_.Take(worker.name(), [&](uint64_t id) {
    const LiveJob* job = board_.Find(id);
    return job != nullptr && SlotsFor(worker, *job) > 0;
  });
  if (audit == nullptr) return false;
  auto task = std::make_shared<v1::Batch>();
  *task->mutable_units() = audit->units();
  leases_.Issue(worker, *board_.Find(audit->job()),
                {audit->first_unit(), audit->first_unit() + audit->units_size()}, std::move(task),
                /*is_audit=*/true);
  return true;
}

bool Dispatcher::Serve(WorkerSession& worker, bool idle) {
  if (ServeAudit(worker)) return true;
  // A game that takes several threads must not wait behind a fit for them.
  const uint32_t usable = worker.threads() - worker.long_task_slots;
  uint32_t slots = 0;
  LiveJob* job = NextJob(board_.queue(), [&](LiveJob& next) {
    slots = SlotsFor(worker, next);
    return slots > 0 && slots <= usable && builds_.HasTaskFor(worker, next);
  });
  if (job == nullptr) return false;
  if (builds_.IssueBuild(worker, *job)) return true;
  const uint64_t size = BatchSize(worker, *job, job->ledger->Unclaimed(1).begin,
                                  std::max<uint64_t>(1, roster_.slots() / slots),
                                  idle && worker.leased_slots + slots <= usable);
  if (size == 0) return false;
  const Range range = builds_.Playable(worker, *job, job->ledger->Unclaimed(size));
  if (range.empty()) return false;
  const double speed = job->dispatch.seconds_per_unit;
  board_.queue().Charge(
      *job, slots * (speed > 0 ? speed * static_cast<double>(range.size()) : kBatchSeconds));
  IssueUnits(worker, *job, range);
  return true;
}

void Dispatcher::ReissueOverdue() {
  if (roster_.idle().empty()) return;
  const Instant now = environment_.Now();
  std::vector<std::pair<uint64_t, uint64_t>> overdue;
  for (const auto& [id, lease] : leases_.leases()) {
    const double waited = SecondsBetween(lease.issued, now) - 1.5;
    if (waited <= 0 || lease.copied) continue;
    // It may have waited behind another batch. On a clock the bar is higher still, because taking
    // whichever copy ends first would favour short games.
    const LiveJob& job = *board_.Find(lease.job);
    const double expected = job.dispatch.seconds_per_unit *
                            static_cast<double>(lease.range.size()) * (job.reproducible ? 3 : 8);
    if (expected > 0 && waited > expected) overdue.emplace_back(lease.range.begin, id);
  }
  std::ranges::sort(overdue);
  for (const auto& [first_unit, id] : overdue) {
    LeaseRecord& lease = leases_.leases().at(id);
    LiveJob& job = *board_.Find(lease.job);
    const Auditor::OpenAudit* audit = auditor_.Find({job.id(), first_unit});
    const bool wanted =
        lease.is_audit ? audit != nullptr
                       : job.takes_results() && !job.ledger->stored().FirstGap(lease.range).empty();
    const auto can_help = [&](const auto& entry) {
      const WorkerSession& worker = *entry.second;
      return &worker != lease.worker && SlotsFor(worker, job) > 0 &&
             (job.source_engines.empty() ||
              worker.hello.machine() == lease.worker->hello.machine()) &&
             (!lease.is_audit || !audit->HasVoteBy(worker.name()));
    };
    const auto helper =
        wanted ? std::ranges::find_if(roster_.idle(), can_help) : roster_.idle().end();
    if (helper == roster_.idle().end()) continue;
    lease.copied = true;
    job.dispatch.NoteReissue(lease.range);
    leases_.Issue(*helper->second, job, lease.range, lease.task, lease.is_audit);
  }
}

}  // namespace sumito
