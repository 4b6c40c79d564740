#include "coordinator/control/tasks.h"

#include "coordinator/control/scheduler_thread.h"

namespace sumito {

LeasedTasks ListTasks(SchedulerThread& thread, const std::set<std::string>& workers) {
  return thread.Call([&] {
    const Scheduler& scheduler = thread.scheduler();
    LeasedTasks tasks;
    for (const auto& [id, job] : scheduler.board().jobs())
      tasks.by_job[job->root().id()] += job->dispatch.leases.size();
    for (const auto& [link, worker] : scheduler.roster().sessions()) {
      if (!workers.contains(worker->name())) continue;
      for (const uint64_t id : worker->leases) {
        const LeaseRecord& lease = scheduler.leases().leases().at(id);
        const LiveJob* job = scheduler.board().Find(lease.job.id);
        if (job == nullptr) continue;
        tasks.by_worker[worker->name()].push_back(
            {.job = job->id(),
             .kind = lease.is_audit ? "audit" : job->stored.status.kind(),
             .first_unit = lease.range.begin,
             .units = lease.range.end - lease.range.begin,
             .threads = lease.slots,
             .attempt = lease.attempt,
             .seconds = SecondsBetween(lease.issued, thread.Now())});
      }
    }
    return tasks;
  });
}

}  // namespace sumito
