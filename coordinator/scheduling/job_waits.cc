#include "coordinator/scheduling/job_waits.h"

#include <algorithm>

#include "coordinator/scheduling/workers/matching.h"

namespace sumito {
namespace {

// Workers that are being started get this long to join before anyone is told of a wait.
constexpr double kSecondsBeforeSayingSo = 1;
constexpr int kTicksBeforeAdvice = 8;

}  // namespace

void JobWaits::CheckWorkers(LiveJob& job) {
  if (job.ledger == nullptr || !job.takes_results() ||
      std::exchange(job.roster_seen, roster_.version()) == roster_.version()) {
    return;
  }
  job.missing_worker.clear();
  const auto able = [&](const auto& worker) { return SlotsFor(*worker.second, job) > 0; };
  if (std::ranges::any_of(roster_.sessions(), able)) return;
  job.missing_worker = DescribeMissingWorker(roster_, job.needs);
  // A step's workers have only gone for a while, and should not find their work done here.
  if (job.parent == nullptr || !roster_.sessions().empty())
    environment_.ProvideLocalWorker(job.needs);
}

void JobWaits::Tick() {
  const bool has_idle_threads = 4 * roster_.idle_slots() > roster_.slots();
  for (const auto& [id, job] : board_.jobs()) {
    CheckWorkers(*job);
    if (!job->adaptive || !job->has_logic()) continue;
    const Job& logic = job->ledger->logic();
    const bool held_back = has_idle_threads && job->takes_results() &&
                           job->missing_worker.empty() && logic.Horizon() < logic.ExpectedUnits() &&
                           job->ledger->Unclaimed(1).empty();
    job->ticks_short_of_work =
        std::clamp(job->ticks_short_of_work + (held_back ? 1 : -1), 0, 2 * kTicksBeforeAdvice);
  }
}

std::string JobWaits::ReasonToWait(const LiveJob& job) const {
  if (job.ledger == nullptr || job.ending) return "";
  if (job.ledger->ended() && job.dispatch.leases.empty() &&
      auditor_.AnyOf(job.id(), &Auditor::OpenAudit::is_disputed)) {
    return "workers disagree about some games; waiting for another worker to settle it";
  }
  if (job.takes_results() && !job.missing_worker.empty() &&
      SecondsBetween(job.loaded_at, environment_.Now()) > kSecondsBeforeSayingSo) {
    return "waiting for " + job.missing_worker;
  }
  if (job.takes_results() && !job.dispatch.build_wait.empty() &&
      job.dispatch.leases.size() == job.dispatch.build_leases) {
    return job.dispatch.build_wait;
  }
  for (const uint64_t step : job.steps) {
    if (std::string reason = ReasonToWait(*board_.Find(step)); !reason.empty()) return reason;
  }
  return "";
}

void JobWaits::Explain(const LiveJob& job, v1::JobStatus& status) const {
  status.set_waiting(ReasonToWait(job));
  status.set_queued(!job.ending && (!job.has_been_issued || job.clock.IsIdle(environment_.Now())));
  if (status.queued() && status.waiting().empty() && job.clock.IsIdle(environment_.Now()) &&
      !roster_.sessions().empty()) {
    status.set_waiting("queued behind other jobs");
  }
  if (job.ticks_short_of_work >= kTicksBeforeAdvice && job.has_logic()) {
    status.add_warnings(
        fmt::format("{} leaves {} of the {} threads idle; a larger one would use them",
                    job.ledger->logic().WindowSetting(), roster_.idle_slots(), roster_.slots()));
  }
}

}  // namespace sumito
