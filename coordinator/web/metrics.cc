#include "coordinator/web/metrics.h"

#include "coordinator/scheduling/scheduler.h"

namespace sumito {

std::string FormatMetrics(Scheduler& scheduler) {
  return scheduler.Call([&] {
    std::string text;
    const auto declare = [&](std::string_view name, std::string_view help) {
      text += fmt::format("# HELP sumito_{0} {1}\n# TYPE sumito_{0} {2}\n", name, help,
                          name.ends_with("_total") ? "counter" : "gauge");
    };
    const auto add = [&](std::string_view name, std::string_view help, uint64_t value) {
      declare(name, help);
      text += fmt::format("sumito_{} {}\n", name, value);
    };
    size_t leases = 0;
    for (const auto& [link, worker] : scheduler.roster().sessions())
      leases += worker->leases.size();
    add("games_stored_total", "Games committed since the coordinator started.",
        scheduler.intake().games_stored());
    add("batches_stored_total", "Batches committed since the coordinator started.",
        scheduler.intake().batches_stored());
    add("workers", "Connected workers.", scheduler.roster().sessions().size());
    add("worker_threads", "Threads of the connected workers.", scheduler.roster().slots());
    add("workers_quarantined", "Workers found faulty and not readmitted.",
        scheduler.roster().CountQuarantined());
    add("leases", "Batches that are out.", leases);
    add("jobs_running", "Jobs that are running, steps of train included.",
        scheduler.board().jobs().size());
    add("intake_paused", "1 while the store cannot be written.",
        scheduler.storage_error().ok() ? 0 : 1);
    declare("job_games", "Games counted in each running job.");
    for (const auto& [id, job] : scheduler.board().jobs()) {
      if (job->ledger != nullptr)
        text += fmt::format("sumito_job_games{{id=\"{}\",kind=\"{}\"}} {}\n", id,
                            job->stored.status.kind(), job->ledger->logic().games());
    }
    return text;
  });
}

}  // namespace sumito
