// The calls of ControlPlane that concern jobs.
#include <algorithm>

#include "coordinator/catalog/jobs/submission.h"
#include "coordinator/control/control_plane.h"
#include "coordinator/control/job_filter.h"
#include "coordinator/control/scheduler_thread.h"
#include "coordinator/report/job_report.h"
#include "coordinator/report/version1_jobs.h"
#include "coordinator/store/bulk_writes.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

using std::chrono::milliseconds;

// A job that takes longer to load is described as its row in the store has it.
constexpr milliseconds kPatienceForLoading{2000};
constexpr milliseconds kPatienceForStopping{600'000};
// For describing the running jobs of one list. The rest are as they were last described.
constexpr milliseconds kTimeToDescribe{10};
constexpr size_t kMaxRequestIdBytes = 200;
constexpr uint32_t kMaxListedJobs = 1000;

// What can be said of a job whose row cannot be read.
v1::JobStatus DamagedJob(uint64_t id, const absl::Status& damage) {
  v1::JobStatus job;
  job.set_id(id);
  job.set_version(kJobVersion);
  job.set_kind("damaged");
  job.set_state(v1::FAILED);
  job.set_error(fmt::format("job {} is damaged; see `sumito verify`", id));
  job.add_warnings(ToUtf8(MessageOf(damage)));
  return job;
}

// A job of version 1 of the store has no submitter, and is anyone's.
absl::Status CheckControl(const v1::JobStatus& job, const v1::Token& caller) {
  const v1::JobSpec& spec = job.spec();
  if (caller.role() == v1::OWNER ||
      (spec.has_submitter() ? spec.submitter() == caller.name() : job.kind() != "damaged")) {
    return absl::OkStatus();
  }
  return Error(absl::StatusCode::kPermissionDenied,
               "job {} is not {}'s: only its submitter and the owner may change it", job.id(),
               Quote(caller.name()));
}

absl::Status CheckLocalFiles(const v1::JobSpec& spec, const v1::Token& caller) {
  if (caller.role() == v1::OWNER || !ReferencesOf(spec).local_files) return absl::OkStatus();
  return absl::PermissionDeniedError(
      "only the owner of the data directory may fit from files there; name stored jobs instead, "
      "as job:ID");
}

v1::JobStatus WithReport(v1::JobStatus job) {
  if (job.suspect())
    job.add_warnings("this job used games from a worker that was later found faulty; run it again");
  job.set_report_json(DumpJson(ReportOf(job)));
  return job;
}

}  // namespace

absl::StatusOr<v1::JobStatus> ControlPlane::Submit(const v1::SubmitRequest& request,
                                                   const v1::Token& caller) {
  SUMITO_RETURN_IF_ERROR(CheckLocalFiles(request.spec(), caller));
  if (request.request_id().size() > kMaxRequestIdBytes)
    return BadInput("a request id has at most {} bytes", kMaxRequestIdBytes);
  // A request that was stored may no longer resolve: its uploads may be gone, or its names taken.
  SUMITO_ASSIGN_OR_RETURN(const uint64_t known, Reading<uint64_t>([&](Database& database) {
                            return FindRequest(database, request.request_id());
                          }));
  if (known != 0) {
    SUMITO_RETURN_IF_ERROR(
        OnScheduler([&](Scheduler& scheduler) { return scheduler.lifecycle().TakeUp(known); }));
    return GetJob(known, {});
  }
  SUMITO_ASSIGN_OR_RETURN(v1::JobSpec spec, Reading<v1::JobSpec>([&](Database& database) {
                            return ResolveSubmission(database, uploads_, request);
                          }));
  if (request.repeats() != 0) SUMITO_RETURN_IF_ERROR(CheckLocalFiles(spec, caller));
  // Whoever resumes a job writes its outputs, so only the owner may name them.
  if (caller.role() != v1::OWNER) spec.clear_outputs();
  spec.set_submitter(caller.name());
  for (v1::Engine& engine : *spec.mutable_engines()) SandboxUnlessOwner(caller, engine);
  SUMITO_ASSIGN_OR_RETURN(const uint64_t id, Changing<uint64_t>([&](Scheduler& scheduler) {
                            return scheduler.lifecycle().Submit(std::move(spec),
                                                                request.request_id());
                          }));
  return GetJob(id, {});
}

absl::Status ControlPlane::AwaitStored(absl::FunctionRef<bool(Scheduler&)> stored) {
  absl::Status status = absl::DeadlineExceededError("the change is still being stored");
  thread_->Await(
      [&] {
        Scheduler& scheduler = thread_->scheduler();
        const bool done = stored(scheduler);
        if (done || scheduler.is_stuck())
          status = done ? absl::OkStatus() : scheduler.storage_error();
        return !absl::IsDeadlineExceeded(status);
      },
      kPatienceForStopping);
  return status;
}

absl::StatusOr<v1::JobStatus> ControlPlane::ChangeJob(const v1::ChangeJobRequest& request,
                                                      const v1::Token& caller) {
  if (!v1::ChangeJobRequest::Change_IsValid(request.change())) return BadInput("unknown change");
  const bool deletes = request.change() == v1::ChangeJobRequest::DELETE;
  SUMITO_ASSIGN_OR_RETURN(
      v1::JobStatus before,
      Reading<v1::JobStatus>([&](Database& database) -> absl::StatusOr<v1::JobStatus> {
        absl::StatusOr<StoredJob> job = LoadJob(database, request.id());
        if (deletes && database.TakeDamage()) return DamagedJob(request.id(), job.status());
        SUMITO_RETURN_IF_ERROR(job.status());
        return std::move(job->status);
      }));
  SUMITO_RETURN_IF_ERROR(CheckControl(before, caller));
  const auto change = [&](Scheduler& scheduler) -> absl::StatusOr<bool> {
    SUMITO_RETURN_IF_ERROR(scheduler.Change(request));
    return true;
  };
  const auto settled = [&](Scheduler& scheduler) {
    const LiveJob* job = scheduler.board().Find(request.id());
    return (job == nullptr || !job->ending) && !(deletes && HasGarbage(scheduler.database()));
  };
  absl::Status status = Changing<bool>(change).status();
  for (; absl::IsAborted(status); status = Changing<bool>(change).status())
    SUMITO_RETURN_IF_ERROR(AwaitStored(settled));
  SUMITO_RETURN_IF_ERROR(status);
  SUMITO_RETURN_IF_ERROR(AwaitStored(settled));
  if (!deletes) return GetJob(request.id(), {});
  // The file shrinks only now.
  directory_.FlushLog();
  return before.kind() == "damaged" ? before : WithReport(std::move(before));
}

absl::StatusOr<v1::JobStatus> ControlPlane::GetJob(const v1::JobRequest& request) {
  return GetJob(request.id(), milliseconds(std::min(request.wait_ms(), 60'000U)));
}

absl::StatusOr<v1::JobStatus> ControlPlane::GetJob(uint64_t id, milliseconds wait) {
  SUMITO_RETURN_IF_ERROR(directory_.CheckPinned());
  if (thread_ != nullptr) {
    Scheduler& scheduler = thread_->scheduler();
    const auto has_left = [&] { return closed_ || scheduler.board().Find(id) == nullptr; };
    if (wait.count() > 0) thread_->Await(has_left, wait);
    std::optional<v1::JobStatus> status;
    thread_->Await(
        [&] {
          LiveJob* job = scheduler.board().Find(id);
          status = job != nullptr ? std::optional(scheduler.Describe(*job)) : std::nullopt;
          return job == nullptr || job->ledger != nullptr;
        },
        kPatienceForLoading);
    if (status) return WithReport(*std::move(status));
  }
  SUMITO_ASSIGN_OR_RETURN(v1::JobStatus job, Reading<v1::JobStatus>([&](Database& database) {
                            return ReadJob(database, id);
                          }));
  return WithReport(std::move(job));
}

void ControlPlane::DescribeRunning(std::vector<v1::JobStatus>& jobs) {
  if (thread_ == nullptr) return;
  thread_->Call([&] {
    Scheduler& scheduler = thread_->scheduler();
    const Instant deadline = thread_->Now() + kTimeToDescribe;
    for (v1::JobStatus& job : jobs) {
      if (job.state() != v1::INTERRUPTED) continue;
      if (LiveJob* live = scheduler.board().Find(job.id())) {
        job = scheduler.Describe(*live, /*afresh=*/thread_->Now() < deadline);
      } else if (const auto ended = LoadJobRow(scheduler.database(), job.id());
                 ended.ok() && ended->status.state() != v1::RUNNING) {
        job = ended->status;  // It has ended since the list was read.
      }
      scheduler.database().TakeDamage();
    }
  });
}

absl::StatusOr<std::vector<v1::JobStatus>> ControlPlane::ListPage(uint64_t parent, uint64_t before,
                                                                  uint32_t limit) {
  SUMITO_ASSIGN_OR_RETURN(std::vector<v1::JobStatus> jobs,
                          Reading<std::vector<v1::JobStatus>>([&](Database& database) {
                            std::vector<v1::JobStatus> listed;
                            for (const uint64_t id : ListJobIds(database, parent, before, limit)) {
                              listed.push_back(LoadListedJob(database, parent, id));
                              if (const auto damage = database.TakeDamage())
                                listed.back() = DamagedJob(id, *damage);
                            }
                            return listed;
                          }));
  for (v1::JobStatus& job : jobs) {
    if (job.state() == v1::RUNNING) job.set_state(v1::INTERRUPTED);
  }
  DescribeRunning(jobs);
  return jobs;
}

absl::StatusOr<v1::JobList> ControlPlane::ListJobs(const v1::ListJobsRequest& request) {
  SUMITO_RETURN_IF_ERROR(CheckJobFilter(request));
  const uint32_t limit = request.limit() == 0 ? 100 : std::min(request.limit(), kMaxListedJobs);
  v1::JobList list;
  uint64_t before = request.before();
  for (uint32_t page = limit;; page = kMaxListedJobs) {
    SUMITO_ASSIGN_OR_RETURN(std::vector<v1::JobStatus> jobs,
                            ListPage(request.parent(), before, page));
    for (v1::JobStatus& job : jobs) {
      before = job.id();
      UpgradeJob(job);
      job.clear_result();
      if (PassesJobFilter(request, job)) *list.add_jobs() = std::move(job);
      if (list.jobs_size() == static_cast<int>(limit)) return list;
    }
    if (jobs.size() < page) return list;
  }
}

ControlPlane::Activity ControlPlane::GetActivity() {
  Activity activity;
  if (thread_ == nullptr) return activity;
  thread_->Call([&] {
    activity.games_stored = thread_->scheduler().intake().games_stored();
    for (const auto& [id, job] : thread_->scheduler().board().jobs()) {
      if (job->parent != nullptr || activity.running.size() == kMaxJobsInActivity) continue;
      activity.running.emplace_back().set_id(id);
      activity.running.back().set_state(v1::INTERRUPTED);
    }
  });
  DescribeRunning(activity.running);
  std::erase_if(activity.running,
                [](const v1::JobStatus& job) { return job.state() != v1::RUNNING; });
  return activity;
}

}  // namespace sumito
