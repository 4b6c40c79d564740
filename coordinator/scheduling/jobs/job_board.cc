#include "coordinator/scheduling/jobs/job_board.h"

#include <vector>

#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/spec.h"

namespace sumito {

LiveJob& JobBoard::Add(StoredJob stored) {
  LiveJob& job = *(jobs_[stored.status.id()] = std::make_unique<LiveJob>());
  job.stored = std::move(stored);
  job.shared_spec = std::make_shared<v1::JobSpec>(job.stored.status.spec());
  job.adaptive = IsAdaptive(job.spec());
  job.reproducible =
      KindOf(job.spec()).units != JobKind::Units::kFits && IsReproducible(job.spec());
  for (int engine = 0; engine < job.spec().engines_size(); ++engine) {
    if (HasSource(job.spec().engines(engine))) job.source_engines.push_back(engine);
  }
  job.clock.Set(job.stored.status.seconds());
  job.load = ++loads_;
  job.parent = Find(job.stored.status.parent());
  if (job.parent != nullptr) job.parent->steps.insert(job.id());
  NoteChange();
  return job;
}

void JobBoard::Unload(LiveJob& job) {
  if (std::exchange(job.away, false)) StopClock(job);
  queue_.Remove(job);
  long_task_queue_.Remove(job);
  job.load = ++loads_;
  job.dispatch = {};
  job.plan.reset();
  job.needs_plan = true;
  // Freeing a large job takes a while too.
  if (job.ledger != nullptr) {
    environment_.Offload(Lane::kAdvanceJobs,
                         [ledger = std::move(job.ledger)]() mutable { ledger.reset(); }, {});
  }
}

void JobBoard::Remove(LiveJob& job) {
  Unload(job);
  queue_.Forget(job);
  long_task_queue_.Forget(job);
  if (job.parent != nullptr) job.parent->steps.erase(job.id());
  jobs_.erase(job.id());
  NoteChange();
}

LiveJob* JobBoard::Find(uint64_t id) const {
  const auto found = jobs_.find(id);
  return found == jobs_.end() ? nullptr : found->second.get();
}

LiveJob* JobBoard::Find(JobRef ref) const {
  LiveJob* job = Find(ref.id);
  return job != nullptr && job->load == ref.load ? job : nullptr;
}

void JobBoard::Lend(LiveJob& job, Lane lane, std::function<void()> work,
                    std::function<void(LiveJob&)> then) {
  job.away = true;
  StartClock(job);
  environment_.Offload(lane, std::move(work), [this, ref = job.ref(), then = std::move(then)] {
    LiveJob* back = Find(ref);
    if (back == nullptr) return;
    back->away = false;
    StopClock(*back);
    Wake(*back);
    then(*back);
  });
}

void JobBoard::StartClock(LiveJob& job) {
  const Instant now = environment_.Now();
  for (LiveJob* timed = &job; timed != nullptr; timed = timed->parent) timed->clock.Start(now);
}

void JobBoard::StopClock(LiveJob& job) {
  const Instant now = environment_.Now();
  for (LiveJob* timed = &job; timed != nullptr; timed = timed->parent) timed->clock.Stop(now);
}

const v1::JobStatus& JobBoard::Describe(LiveJob& job) {
  v1::JobStatus& status = job.stored.status;
  status.set_seconds(job.clock.Seconds(environment_.Now()));
  if (!job.has_logic()) return status;
  for (const uint64_t step : job.steps) job.ledger->logic().NoteStep(Describe(*Find(step)));
  DescribeWith(job.ledger->logic(), status);
  if (job.has_long_task() && job.ledger->folded() == 0)
    status.set_progress(job.dispatch.task_progress);
  return status;
}

void JobBoard::SetPriority(LiveJob& job, int32_t priority) {
  auto spec = std::make_shared<v1::JobSpec>(job.spec());
  spec->set_priority(priority);
  job.shared_spec = std::move(spec);
  job.stored.status.mutable_spec()->set_priority(priority);
  std::vector<LiveJob*> family = {&job};
  for (size_t i = 0; i < family.size(); ++i) {
    for (const uint64_t step : family[i]->steps) family.push_back(Find(step));
  }
  for (JobQueue* queue : {&queue_, &long_task_queue_}) {
    for (const LiveJob* member : family) queue->Remove(*member);
    queue->Forget(job);
  }
  for (LiveJob* member : family) Offer(*member);
}

void JobBoard::Offer(LiveJob& job) {
  if (!job.has_logic() || !job.takes_results()) return;
  (job.has_long_task() ? long_task_queue_ : queue_).Add(job);
  offered_ = true;
}

}  // namespace sumito
