#include "coordinator/scheduling/jobs/job_advancer.h"

#include <algorithm>
#include <vector>

#include "coordinator/jobs/spec.h"
#include "coordinator/scheduling/workers/matching.h"

namespace sumito {
namespace {

constexpr uint64_t kUnitsBetweenClockReadings = 16;
// After a restart, workers take this long to come back.
constexpr double kSecondsForAuditorsToReturn = 5;

}  // namespace

absl::Status JobAdvancer::Advance(Instant deadline) {
  std::set<uint64_t> awake = board_.TakeAwake();
  awake.merge(awaiting_audits_);
  awaiting_audits_.clear();
  // Starting after the last one reached, so that none is always left over.
  std::vector<uint64_t> order(awake.upper_bound(last_advanced_), awake.end());
  order.insert(order.end(), awake.begin(), awake.upper_bound(last_advanced_));
  absl::Status status;
  for (const uint64_t id : order) {
    LiveJob* job = board_.Find(id);
    if (job == nullptr) continue;
    if (status.ok() && (id == order.front() || environment_.Now() < deadline)) {
      last_advanced_ = id;
      status = AdvanceJob(*job, deadline);
      if (status.ok()) continue;
    }
    board_.Wake(*job);
  }
  return status;
}

absl::Status JobAdvancer::AdvanceJob(LiveJob& job, Instant deadline) {
  if (job.away) return absl::OkStatus();
  if (job.ledger != nullptr) NoteEndedSteps(job);
  if (job.ledger != nullptr && !job.ending) Fold(job, deadline);
  if (job.ending) {
    if (job.steps.empty() && !saver_.IsSaving(job)) saver_.SaveLast(job);
    return absl::OkStatus();
  }
  if (!job.has_logic() || !job.ledger->ended()) return absl::OkStatus();
  if (AwaitsAudits(job)) {
    awaiting_audits_.insert(job.id());
  } else if (const absl::Status& failure = job.ledger->logic().failure(); !failure.ok()) {
    lifecycle_.Fail(job, failure);
  } else if (job.plan) {
    return CarryOutPlan(job);
  } else if (job.needs_plan) {
    PlanSteps(job);
  }
  return absl::OkStatus();
}

void JobAdvancer::NoteEndedSteps(LiveJob& job) {
  for (v1::JobStatus& step : std::exchange(job.ended_steps, {})) {
    if (step.state() == v1::FAILED) {
      lifecycle_.Fail(job, Error(step.bad_input() ? absl::StatusCode::kInvalidArgument
                                                  : absl::StatusCode::kInternal,
                                 "{} (job {}): {}", step.step(), step.id(), step.error()));
    }
    job.ledger->logic().NoteStep(std::move(step));
    job.needs_plan = true;
    saver_.NoteProgress(job);
  }
  // A coordinator that was cancelling this job got only as far as its steps.
  if (job.ledger->logic().has_cancelled_step()) lifecycle_.Stop(job, {v1::CANCELLED});
}

void JobAdvancer::Fold(LiveJob& job, Instant deadline) {
  const std::shared_ptr<UnitLedger>& ledger = job.ledger;
  const uint64_t before = ledger->folded();
  bool more = ledger->Fold(kUnitsBetweenClockReadings);
  while (more && environment_.Now() < deadline) more = ledger->Fold(kUnitsBetweenClockReadings);
  if (ledger->folded() > before) saver_.NoteProgress(job);
  if (more) board_.Wake(job);
  if (!ledger->ended() && ledger->logic().HasSlowWork()) {
    board_.Lend(
        job, Lane::kAdvanceJobs, [ledger] { ledger->logic().RunSlowWork(); }, [](LiveJob&) {});
  } else {
    board_.Offer(job);
  }
}

// Resolving a step's spec may read a whole book.
void JobAdvancer::PlanSteps(LiveJob& job) {
  job.needs_plan = false;
  job.ledger->logic().set_cluster_threads(roster_.slots());
  const auto plan = std::make_shared<absl::StatusOr<StepPlan>>();
  const auto make = [plan, ledger = job.ledger, &environment = environment_,
                     seconds = job.clock.Seconds(environment_.Now())] {
    StepPlan made = ledger->logic().PlanSteps(seconds);
    absl::Status status = ledger->logic().failure();
    for (StepPlan::Step& step : made.steps) {
      status.Update(Within(step.name, environment.ReadStore([&](Database& database) {
        StoreInputs inputs(database);
        return ResolveSpec(step.spec, inputs);
      })));
    }
    *plan = status.ok() ? absl::StatusOr<StepPlan>(std::move(made)) : status;
  };
  board_.Lend(job, Lane::kAdvanceJobs, make, [this, plan](LiveJob& back) {
    if (!plan->ok()) return lifecycle_.Fail(back, plan->status());
    back.plan = *std::move(*plan);
  });
}

absl::Status JobAdvancer::CarryOutPlan(LiveJob& job) {
  if (job.plan->done) {
    lifecycle_.Stop(job, {.state = v1::DONE, .engines = std::move(job.plan->engines)});
  } else {
    SUMITO_RETURN_IF_ERROR(lifecycle_.StartSteps(job, *job.plan));
    saver_.NoteProgress(job);
    if (job.needs_plan) board_.Wake(job);
  }
  job.plan.reset();
  return absl::OkStatus();
}

// A disagreement must be settled. An audit that has not begun is waited for only if someone could
// take it.
bool JobAdvancer::AwaitsAudits(const LiveJob& job) const {
  const bool just_loaded =
      SecondsBetween(job.loaded_at, environment_.Now()) < kSecondsForAuditorsToReturn;
  return auditor_.AnyOf(job.id(), [&](const Auditor::OpenAudit& open) {
    return open.is_disputed() || (open.restored && just_loaded) ||
           std::ranges::any_of(roster_.sessions(), [&](const auto& worker) {
             return SlotsFor(*worker.second, job) > 0 && !open.HasVoteBy(worker.second->name());
           });
  });
}

}  // namespace sumito
