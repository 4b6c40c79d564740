#include "coordinator/scheduling/workers/lease_table.h"

#include <algorithm>
#include <vector>

#include "coordinator/scheduling/workers/matching.h"

namespace sumito {
namespace {

bool IsLongTask(const v1::Batch& task) { return task.has_fit() || task.has_build(); }

}  // namespace

uint64_t LeaseTable::Issue(WorkerSession& worker, LiveJob& job, Range range,
                           std::shared_ptr<const v1::Batch> task, bool is_audit) {
  const uint64_t id = ++next_id_;
  const uint32_t slots = task->has_build() ? BuildSlots(worker) : SlotsFor(worker, job);
  const LeaseRecord& record = leases_[id] = {.job = job.ref(),
                                             .range = range,
                                             .is_audit = is_audit,
                                             .task = std::move(task),
                                             .worker = &worker,
                                             .slots = slots,
                                             .attempt = job.dispatch.AttemptAt(range.begin),
                                             .issued = environment_.Now()};
  v1::Batch& batch = *roster_.Outbox(worker).add_batches() = *record.task;
  v1::Lease& lease = *batch.mutable_lease();
  lease.set_id(id);
  lease.set_job(job.id());
  lease.set_job_key(job.stored.key);
  lease.set_first_unit(range.begin);
  lease.set_attempt(record.attempt);
  *batch.mutable_conditions() = job.spec().conditions();
  batch.set_seed(job.spec().seed());
  batch.set_announce(job.dispatch.suspects.Contains(range.begin) && range.size() == 1);
  batch.set_slots(record.slots);
  for (const v1::Unit& unit : batch.units()) {
    for (const uint32_t engine : unit.engines()) AddEngine(worker, job, engine, batch);
  }
  if (const auto reference = job.speed_reference(); reference && !batch.has_build()) {
    batch.set_speed_reference(*reference);
    AddEngine(worker, job, *reference, batch);
  }
  if (batch.has_fit()) FitToWorker(worker, job, *batch.mutable_fit());

  job.dispatch.leases.insert(id);
  job.dispatch.build_leases += batch.has_build() ? 1 : 0;
  board_.StartClock(job);
  for (LiveJob* issued = &job; issued != nullptr; issued = issued->parent)
    issued->has_been_issued = true;
  worker.leases.push_back(id);
  (IsLongTask(batch) ? worker.long_task_slots : worker.leased_slots) += record.slots;
  roster_.NoteLoad(worker);
  return id;
}

void LeaseTable::AddEngine(const WorkerSession& worker, const LiveJob& job, uint32_t engine,
                           v1::Batch& batch) {
  if (batch.engines().contains(engine)) return;
  v1::Engine& sent = (*batch.mutable_engines())[engine] =
      job.spec().engines(static_cast<int>(engine));
  sent.clear_lineage();
  const auto note = job.dispatch.builds.find({engine, worker.hello.machine()});
  if (note == job.dispatch.builds.end()) return;
  if (const std::optional<v1::Build>& build = note->second.build) {
    sent.mutable_external()->clear_source();
    *sent.mutable_external()->mutable_files() = build->files();
    sent.mutable_external()->set_bench(build->bench());
  }
}

// While a fit is a step of another job, the machine's other workers are busy too.
void LeaseTable::FitToWorker(const WorkerSession& worker, const LiveJob& job, v1::FitTask& fit) {
  const uint32_t machine = FitThreadsOf(worker.hello, job.needs);
  const uint32_t usual =
      std::max(SlotsFor(worker, job), job.parent != nullptr ? machine / 2 : machine);
  const uint32_t asked = fit.settings().threads();
  fit.mutable_settings()->set_threads(asked > 0 ? std::min(asked, machine) : usual);
  if (job.dispatch.task_checkpoint != nullptr)
    fit.set_checkpoint(job.dispatch.task_checkpoint->shard.hash());
  if (worker.link->token_name().empty()) return;
  for (v1::DataShard& shard : *fit.mutable_data()) shard.clear_path();
}

LeaseRecord* LeaseTable::Find(const WorkerSession& worker, uint64_t id) {
  const auto found = leases_.find(id);
  return found != leases_.end() && found->second.worker == &worker ? &found->second : nullptr;
}

std::optional<LeaseRecord> LeaseTable::End(WorkerSession& worker, uint64_t id) {
  if (std::erase(worker.leases, id) == 0) return std::nullopt;
  LeaseRecord lease = std::move(leases_.extract(id).mapped());
  (IsLongTask(*lease.task) ? worker.long_task_slots : worker.leased_slots) -= lease.slots;
  roster_.NoteLoad(worker);
  LiveJob& job = *board_.Find(lease.job);
  job.dispatch.leases.erase(id);
  job.dispatch.build_leases -= lease.task->has_build() ? 1 : 0;
  board_.StopClock(job);
  return lease;
}

void LeaseTable::Release(const LeaseRecord& lease) {
  LiveJob* job = board_.Find(lease.job);
  if (job == nullptr) return;
  if (lease.is_audit) return auditor_.Return({job->id(), lease.range.begin});
  const Range missing = job->ledger->stored().FirstGap(lease.range);
  if (missing.empty()) return;
  job->ledger->Release(lease.range);
  job->dispatch.NoteReissue(missing);
  board_.Offer(*job);
}

void LeaseTable::Revoke(LiveJob& job) {
  while (!job.dispatch.leases.empty()) {
    const uint64_t id = *job.dispatch.leases.begin();
    WorkerSession& worker = *leases_.at(id).worker;
    End(worker, id);
    roster_.Outbox(worker).add_revoked(id);
  }
}

}  // namespace sumito
