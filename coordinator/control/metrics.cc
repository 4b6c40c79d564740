#include "coordinator/control/metrics.h"

#include <algorithm>
#include <cmath>

#include "coordinator/control/scheduler_thread.h"

namespace sumito {
namespace {

// More threads than would end a job this soon would arrive too late to be of use.
constexpr double kSecondsWorthAThread = 60;

struct Demand {
  uint64_t units = 0;
  uint64_t threads = 0;
};

Demand DemandOf(const LiveJob& job) {
  if (job.ledger == nullptr || !job.takes_results()) return {};
  const uint64_t each = job.has_long_task() ? 1 : std::max(1U, job.needs.threads());
  // Another thread has its logic, for a moment.
  if (!job.has_logic()) return {0, each * std::max<uint64_t>(1, job.dispatch.leases.size())};
  const Job& logic = job.ledger->logic();
  const auto beyond = [](uint64_t end, uint64_t begin) { return end - std::min(end, begin); };
  const uint64_t horizon =
      std::min(logic.Horizon(), job.ledger->folded() + UnitLedger::kMaxUnitsAhead);
  const auto playable = static_cast<double>(beyond(horizon, job.ledger->folded()));
  const auto left = static_cast<double>(beyond(logic.ExpectedUnits(), job.ledger->folded()));
  // A step says nothing of how long its parent will go on. Until a unit has been timed, one is
  // tried.
  const double worth =
      job.parent != nullptr
          ? playable
          : std::max(1.0, std::ceil(left * job.dispatch.seconds_per_unit / kSecondsWorthAThread));
  return {beyond(horizon, job.ledger->reached()),
          each * static_cast<uint64_t>(std::min(playable, worth))};
}

}  // namespace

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
    Demand demand;
    for (const auto& [id, job] : scheduler.board().jobs()) {
      const Demand own = DemandOf(*job);
      demand = {demand.units + own.units, demand.threads + own.threads};
    }
    add("units_waiting", "Units that could be played now, and that no worker has.", demand.units);
    add("threads_wanted", "Threads that the running jobs could keep busy.", demand.threads);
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
