#include "coordinator/scheduling/dispatcher.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "coordinator/jobs/job_kinds.h"

namespace sumito {
namespace {

// A batch aims to last this long, or longer where the cluster would send more than
// kBatchesPerSecond.
constexpr double kBatchSeconds = 0.25;
constexpr double kBatchesPerSecond = 500;
// A unit that this many workers started and did not survive fails its job.
constexpr size_t kMaxDeaths = 3;

}  // namespace

bool Dispatcher::CanPlay(const WorkerSession& worker, const LiveJob& job) {
  return job.ledger != nullptr && job.failure.ok() && !worker.draining &&
         !job.refusals.contains(worker.hello.instance()) &&
         (worker.hello.allow_external() || !UsesExternalEngines(job.spec()));
}

void Dispatcher::Offer(WorkerSession& worker) {
  idle_.erase(&worker);
  unstocked_.erase(&worker);
  if (worker.draining || worker.leases.size() >= 2 * worker.threads()) return;
  (worker.leases.size() < worker.threads() ? idle_ : unstocked_).insert(&worker);
}

bool Dispatcher::HasWork() {
  return auditor_.has_waiting() || std::ranges::any_of(board_.jobs(), [](const auto& entry) {
           return entry.second->ledger != nullptr && !entry.second->ledger->Unclaimed(1).empty();
         });
}

void Dispatcher::Dispatch() {
  for (std::set<WorkerSession*>* workers : {&idle_, &unstocked_}) {
    // One batch each in turn, so that a small job is spread over all of them.
    for (bool served = true; std::exchange(served, false);) {
      for (auto next = workers->begin(); next != workers->end() && HasWork();) {
        WorkerSession* worker = *next;
        served = Serve(*worker, workers == &idle_) || served;
        next = workers->upper_bound(worker);
      }
    }
  }
}

bool Dispatcher::Serve(WorkerSession& worker, bool idle) {
  const uint64_t audit_id = auditor_.Take(worker.name(), [&](uint64_t id) {
    return board_.Find(id) != nullptr && CanPlay(worker, *board_.Find(id));
  });
  if (const Auditor::Audit* audit = auditor_.Find(audit_id)) {
    Issue(worker, *board_.Find(audit->job),
          {audit->first_unit, audit->first_unit + audit->units.size()}, audit_id);
    return true;
  }
  LiveJob* chosen = nullptr;
  const auto urgency = [](const LiveJob& job) {
    return std::pair(job.spec().priority(), -job.share_used);
  };
  for (const auto& [id, job] : board_.jobs()) {
    if (!CanPlay(worker, *job) || job->ledger->Unclaimed(1).empty()) continue;
    if (chosen == nullptr || urgency(*job) > urgency(*chosen)) chosen = job.get();
  }
  const uint64_t size = chosen != nullptr ? BatchSize(worker, *chosen, idle) : 0;
  if (size == 0) return false;
  const Range range = chosen->ledger->Unclaimed(size);
  chosen->ledger->Claim(range);
  // A job that had no work for a while gets no more than a moment's priority for it.
  for (const auto& [id, job] : board_.jobs()) {
    if (job->spec().priority() == chosen->spec().priority())
      job->share_used = std::max(job->share_used, chosen->share_used - 2 * kBatchSeconds);
  }
  const double seconds = chosen->seconds_per_unit > 0
                             ? chosen->seconds_per_unit * static_cast<double>(range.size())
                             : kBatchSeconds;
  chosen->share_used += seconds / std::max(1U, chosen->spec().share());
  Issue(worker, *chosen, range, 0);
  return true;
}

uint64_t Dispatcher::BatchSize(const WorkerSession& worker, LiveJob& job, bool idle) const {
  UnitJob& logic = job.ledger->logic();
  const uint64_t first = job.ledger->Unclaimed(1).begin;
  // A unit that may have killed a worker goes out alone, to find which one it was.
  if (job.suspects.Contains(first)) return 1;
  if (job.spec().batch_units() > 0) return job.spec().batch_units();
  const auto speed = worker.seconds_per_unit.find(job.id());
  const uint64_t horizon =
      logic.IsAdaptive() ? logic.Plannable(RangeSet::kNoEnd >> 16) : logic.ExpectedUnits();
  const uint64_t left = horizon - std::min(horizon, first);
  // The last units wait for an idle thread, rather than behind a busy one.
  if (!idle && (speed == worker.seconds_per_unit.end() || left < roster_.slots())) return 0;
  if (speed == worker.seconds_per_unit.end()) return 1;
  const double seconds =
      std::max(kBatchSeconds, static_cast<double>(roster_.slots()) / kBatchesPerSecond);
  // A test that may stop at any moment grows its batches with its length, to keep the surplus
  // small.
  const uint64_t spread = logic.IsAdaptive()
                              ? horizon - logic.folded()
                              : std::min(left, job.spec().match().has_sprt() ? first : left);
  const uint64_t fair = (spread + 3 * roster_.slots() - 1) / (3 * roster_.slots());
  return std::clamp<uint64_t>(std::min(fair, static_cast<uint64_t>(seconds / speed->second)), 1,
                              kMaxBatchUnits);
}

void Dispatcher::Issue(WorkerSession& worker, LiveJob& job, Range range, uint64_t audit) {
  const uint64_t id = ++next_lease_;
  v1::Batch& batch = *roster_.Outbox(worker).add_batches();
  v1::Lease& lease = *batch.mutable_lease();
  lease.set_id(id);
  lease.set_job(job.id());
  lease.set_job_key(job.stored.key);
  lease.set_first_unit(range.begin);
  lease.set_attempt(job.AttemptAt(range.begin));
  *batch.mutable_conditions() = job.spec().conditions();
  batch.set_seed(job.spec().seed());
  batch.set_announce(job.suspects.Contains(range.begin) && range.size() == 1);
  for (uint64_t unit = range.begin; unit < range.end; ++unit) {
    v1::Unit& planned = *batch.add_units();
    if (audit != 0) {
      planned = auditor_.Find(audit)->units[unit - range.begin];
    } else {
      job.ledger->logic().Plan(unit, planned);
    }
    for (const uint32_t engine : planned.engines()) {
      if (!batch.engines().contains(engine))
        (*batch.mutable_engines())[engine] = job.spec().engines(static_cast<int>(engine));
    }
  }
  leases_[id] = {job.id(), range, &worker, audit, Clock::now()};
  worker.leases.push_back(id);
  Offer(worker);
}

void Dispatcher::ReissueOverdue() {
  if (idle_.empty()) return;
  std::vector<std::pair<uint64_t, uint64_t>> overdue;
  for (const auto& [id, lease] : leases_) {
    const LiveJob& job = *board_.Find(lease.job);
    // It may have waited behind another batch. On a clock the bar is higher still, because taking
    // whichever copy ends first would favour short games.
    const double expected = job.seconds_per_unit * static_cast<double>(lease.range.size()) *
                            (IsReproducible(job.spec()) ? 3 : 8);
    if (!lease.copied && expected > 0 &&
        SecondsBetween(lease.issued, Clock::now()) > expected + 1.5)
      overdue.emplace_back(lease.range.begin, id);
  }
  std::ranges::sort(overdue);
  for (const auto& [first_unit, id] : overdue) {
    const LeaseRecord lease = leases_[id];
    LiveJob& job = *board_.Find(lease.job);
    const Auditor::Audit* audit = auditor_.Find(lease.audit);
    const Range missing =
        audit != nullptr ? lease.range : job.ledger->stored().FirstGap(lease.range);
    if (missing.empty() || (audit == nullptr && (lease.audit != 0 || job.ledger->ended())))
      continue;
    const auto helper = std::ranges::find_if(idle_, [&](const WorkerSession* worker) {
      return worker != lease.worker && CanPlay(*worker, job) &&
             (audit == nullptr || !audit->HasVoteBy(worker->name()));
    });
    if (helper == idle_.end()) continue;
    leases_[id].copied = true;
    job.NoteReissue(missing);
    Issue(**helper, job, missing, lease.audit);
  }
}

void Dispatcher::NoteStarted(const WorkerSession& worker, uint64_t lease) {
  if (const auto found = leases_.find(lease);
      found != leases_.end() && found->second.worker == &worker)
    found->second.started = true;
}

std::optional<LeaseRecord> Dispatcher::EndLease(WorkerSession& worker, uint64_t lease) {
  if (std::erase(worker.leases, lease) == 0) return std::nullopt;
  Offer(worker);
  return leases_.extract(lease).mapped();
}

void Dispatcher::NoteSpeed(WorkerSession& worker, LiveJob& job, uint64_t units, double seconds) {
  if (units == 0 || !(seconds > 0 && seconds < 1e7)) return;
  const double measured = seconds / static_cast<double>(units);
  // A full batch is believed outright; one game says little about the next.
  const auto learn = [&](double& estimate) {
    estimate = estimate == 0 ? measured : std::lerp(estimate, measured, units >= 4 ? 0.7 : 0.3);
  };
  learn(worker.seconds_per_unit[job.id()]);
  learn(job.seconds_per_unit);
}

void Dispatcher::Release(const LeaseRecord& lease) {
  if (lease.audit != 0) return auditor_.Return(lease.audit);
  LiveJob* job = board_.Find(lease.job);
  if (job == nullptr || job->ledger->stored().FirstGap(lease.range).empty()) return;
  job->ledger->Release(lease.range);
  job->NoteReissue(job->ledger->stored().FirstGap(lease.range));
}

void Dispatcher::Blame(LiveJob& job, const LeaseRecord& lease) {
  job.suspects.Add(lease.range);
  if (!lease.started) return;
  // A worker that has come back had only lost its connection.
  std::set<uint64_t>& dead = job.deaths[lease.range.begin];
  std::erase_if(dead, [&](uint64_t instance) { return roster_.IsConnected(instance); });
  dead.insert(lease.worker->hello.instance());
  if (dead.size() >= kMaxDeaths && !job.ledger->stored().Contains(lease.range.begin)) {
    job.failure = Failure(
        "unit {} has killed each of the {} workers that started it, so the job stops instead of "
        "the cluster",
        lease.range.begin, dead.size());
  }
}

void Dispatcher::Dismiss(WorkerSession& worker, bool vanished) {
  worker.draining = true;
  const std::vector<uint64_t> held = worker.leases;
  for (size_t i = 0; i < held.size(); ++i) {
    const std::optional<LeaseRecord> lease = EndLease(worker, held[i]);
    if (!lease) continue;
    if (vanished && lease->audit == 0 && (i < worker.threads() || lease->started))
      Blame(*board_.Find(lease->job), *lease);
    Release(*lease);
  }
  Offer(worker);
}

void Dispatcher::Revoke(LiveJob& job) {
  std::vector<std::pair<WorkerSession*, uint64_t>> held;
  for (const auto& [id, lease] : leases_) {
    if (lease.job == job.id()) held.emplace_back(lease.worker, id);
  }
  for (const auto& [worker, id] : held) {
    if (const std::optional<LeaseRecord> lease = EndLease(*worker, id)) Release(*lease);
    roster_.Outbox(*worker).add_revoked(id);
  }
  for (const auto& [link, worker] : roster_.sessions()) {
    worker->seconds_per_unit.erase(job.id());
    worker->audited_jobs.erase(job.id());
  }
}

}  // namespace sumito
