#include "coordinator/control/metrics.h"

#include "coordinator/control/scheduler_thread.h"

namespace sumito {

std::string FormatMetrics(SchedulerThread& thread) {
  return thread.Call([&] {
    Scheduler& scheduler = thread.scheduler();
    std::string text;
    const auto declare = [&](std::string_view name, std::string_view help) {
      text += fmt::format("# HELP sumito_{0} {1}\n# TYPE sumito_{0} {2}\n", name, help,
                          name.ends_with("_total") ? "counter" : "gauge");
    };
    const auto add = [&](std::string_view name, std::string_view help, auto value) {
      declare(name, help);
      text += fmt::format("sumito_{} {}\n", name, value);
    };
    add("games_stored_total", "Games committed since the coordinator started.",
        scheduler.intake().games_stored());
    add("batches_stored_total", "Batches committed since the coordinator started.",
        scheduler.intake().batches_stored());
    add("workers", "Connected workers.", scheduler.roster().sessions().size());
    add("worker_threads", "Threads of the connected workers.", scheduler.roster().slots());
    add("workers_quarantined", "Workers found faulty and not readmitted.",
        scheduler.roster().CountQuarantined());
    add("leases", "Tasks that are out.", scheduler.leases().size());
    add("jobs_running", "Jobs that are running, steps of other jobs included.",
        scheduler.board().jobs().size());
    add("intake_paused", "1 while the store cannot be written.",
        scheduler.storage_error().ok() ? 0 : 1);
    add("worker_threads_idle", "Threads that have no task.", scheduler.roster().idle_slots());
    add("longest_turn_seconds", "The longest turn of the scheduler since the coordinator started.",
        thread.longest_turn_seconds());
    declare("job_games", "Games counted in each running job.");
    const Instant deadline = thread.Now() + std::chrono::milliseconds(10);
    for (const auto& [id, job] : scheduler.board().jobs()) {
      if (job->ledger != nullptr && job->steps.empty())
        text += fmt::format("sumito_job_games{{id=\"{}\",kind=\"{}\"}} {}\n", id,
                            job->stored.status.kind(),
                            scheduler.Describe(*job, thread.Now() < deadline).games());
    }
    return text;
  });
}

}  // namespace sumito
