#include "coordinator/control/upkeep/housekeeping.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/catalog/jobs/removal.h"
#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/jobs/spec.h"
#include "coordinator/scheduling/scheduler.h"
#include "coordinator/store/build_table.h"
#include "coordinator/store/bulk_writes.h"
#include "coordinator/store/pruning.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr int kMaxMeasuredJobs = 1000;

// The job, and then its steps and theirs.
std::vector<uint64_t> FamilyOf(Database& database, uint64_t id) {
  std::vector<uint64_t> family = {id};
  for (size_t next = 0; next < family.size() && database.error().ok(); ++next) {
    const std::vector<uint64_t> steps = ChildIds(database, family[next]);
    family.insert(family.end(), steps.begin(), steps.end());
  }
  return family;
}

// What is left of a job's log.
Kept KeptOfKind(const v1::JobSpec& spec) {
  const JobKind& kind = KindOf(spec);
  const bool plays = kind.units == JobKind::Units::kPairs || kind.units == JobKind::Units::kGames;
  if (!plays || kind.extend != nullptr) return Kept::kGames;
  // A later job may learn from its results.
  if (kind.inherit != nullptr) return Kept::kSummaries;
  return IsRated(spec) ? Kept::kRatings : Kept::kCount;
}

// An unfinished job that reads one of `family`, or 0.
absl::StatusOr<uint64_t> FindReaderOf(Database& database, const std::vector<uint64_t>& family) {
  for (const uint64_t id : UnfinishedJobIds(database)) {
    SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database, id));
    if (std::ranges::any_of(ReferencesOf(job.status.spec()).jobs, [&](uint64_t needed) {
          return std::ranges::count(family, needed) > 0;
        })) {
      return id;
    }
  }
  return 0;
}

absl::Status CheckUnneeded(Database& database, const std::vector<uint64_t>& family) {
  SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database, family[0]));
  if (!IsFinished(job.status.state())) return absl::FailedPreconditionError("it has not finished");
  SUMITO_ASSIGN_OR_RETURN(const uint64_t reader, FindReaderOf(database, family));
  if (reader == 0) return absl::OkStatus();
  return Error(absl::StatusCode::kFailedPrecondition, "job {}, which has not finished, needs it",
               reader);
}

absl::StatusOr<uint64_t> SizeOfStore(const ControlPlane& control) {
  return control.Reading<uint64_t>([](Database& database) {
    return database.Number("PRAGMA page_count") * database.Number("PRAGMA page_size");
  });
}

class Pruner {
 public:
  Pruner(ControlPlane& control, const v1::PruneRequest& request)
      : control_(control),
        dry_run_(request.dry_run()),
        cutoff_(std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch())
                    .count() -
                request.older_than_seconds()) {}

  // Adds a user's job to the report, unless it is too young or has nothing to drop.
  absl::Status Visit(uint64_t id, v1::PruneReport& report) {
    v1::PruneReport::Job entry;
    entry.set_id(id);
    const absl::Status status = PruneFamily(entry);
    if (absl::IsFailedPrecondition(status) || absl::IsDataLoss(status)) {
      entry.set_reason(ToUtf8(MessageOf(status)));
      *report.add_kept() = entry;
      return absl::OkStatus();
    }
    if (entry.bytes_freed() > 0) *report.add_pruned() = entry;
    // It has been deleted meanwhile.
    return absl::IsNotFound(status) ? absl::OkStatus() : status;
  }

  // The sources stay with their jobs, so a worker can build them again.
  absl::Status PruneBuilds(v1::PruneReport& report) {
    const auto visit = [&](Database& database) {
      std::optional<std::set<std::string>> used = FilesInUse(
          database,
          [&](const v1::JobStatus& job) { return !IsFinished(job.state()) || IsYoung(job); });
      if (!used) return absl::OkStatus();
      const BuildTotals totals = MeasureUnusedBuilds(database, *used);
      report.set_builds(totals.builds);
      report.set_build_bytes(totals.bytes);
      if (dry_run_ || totals.builds == 0) return absl::OkStatus();
      KeepBuildsOf(database, *used);
      RemoveUnusedFiles(database);
      return absl::OkStatus();
    };
    if (!dry_run_) return WriteOnScheduler(control_, visit);
    return control_.Reading<bool>([&](Database& database) { return visit(database).ok(); })
        .status();
  }

 private:
  bool IsYoung(const v1::JobStatus& job) const {
    return static_cast<double>(job.created_unix()) + job.seconds() > cutoff_;
  }

  absl::Status PruneFamily(v1::PruneReport::Job& entry) {
    SUMITO_ASSIGN_OR_RETURN(family_,
                            control_.Reading<std::vector<uint64_t>>(
                                [&](Database& database) { return FamilyIfOld(database, entry); }));
    for (const uint64_t id : family_) SUMITO_RETURN_IF_ERROR(PruneLog(id, entry));
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<uint64_t>> FamilyIfOld(Database& database,
                                                    v1::PruneReport::Job& entry) const {
    SUMITO_ASSIGN_OR_RETURN(const StoredJob root, LoadJob(database, entry.id()));
    entry.set_kind(root.status.kind());
    entry.set_created_unix(root.status.created_unix());
    std::vector<uint64_t> family = FamilyOf(database, entry.id());
    for (const uint64_t id : family) {
      SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database, id));
      if (IsYoung(job.status)) return std::vector<uint64_t>();
    }
    SUMITO_RETURN_IF_ERROR(CheckUnneeded(database, family));
    return family;
  }

  absl::Status PruneLog(uint64_t id, v1::PruneReport::Job& entry) {
    // A job that was cancelled may have no result yet, and afterwards its log could give none.
    uint64_t checkpoint_bytes = 0;
    SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus job,
                            control_.Reading<v1::JobStatus>([&](Database& database) {
                              checkpoint_bytes = CheckpointBytesOf(database, id);
                              return ReadJob(database, id);
                            }));
    const Kept kept = KeptOfKind(job.spec());
    if (kept == Kept::kGames || !job.has_result()) return absl::OkStatus();
    LogPruner pruner(id, job.units(), kept);
    while (true) {
      SUMITO_ASSIGN_OR_RETURN(
          const PrunedRows rows,
          control_.Reading<PrunedRows>([&](Database& database) { return pruner.Next(database); }));
      if (rows.empty()) return absl::OkStatus();
      if (!dry_run_) {
        SUMITO_RETURN_IF_ERROR(WriteOnScheduler(
            control_, [&](Database& database) { return Replace(database, job, rows); }));
      }
      entry.set_games(entry.games() + rows.games);
      entry.set_bytes_freed(entry.bytes_freed() + rows.bytes_freed +
                            std::exchange(checkpoint_bytes, 0));
    }
  }

  // A job that needs these games may have been submitted since they were read.
  absl::Status Replace(Database& database, const v1::JobStatus& job, const PrunedRows& rows) const {
    SUMITO_RETURN_IF_ERROR(CheckUnneeded(database, family_));
    SUMITO_ASSIGN_OR_RETURN(const StoredJob stored, LoadJob(database, job.id()));
    if (!stored.status.has_result()) SaveJob(database, {job, stored.key});
    // Another call has got here first.
    if (FirstRowWithGames(database, job.id(), rows.first_unit) != rows.first_unit)
      return absl::FailedPreconditionError("another command is pruning it");
    ReplaceRows(database, rows);
    DropCheckpoint(database, job.id());
    return absl::OkStatus();
  }

  ControlPlane& control_;
  bool dry_run_;
  double cutoff_;  // In Unix seconds.
  std::vector<uint64_t> family_;
};

}  // namespace

absl::StatusOr<v1::JobSizes> MeasureJobs(const ControlPlane& control, const v1::JobIds& request) {
  if (request.ids_size() > kMaxMeasuredJobs)
    return BadInput("at most {} jobs are measured at once", kMaxMeasuredJobs);
  return control.Reading<v1::JobSizes>([&](Database& database) {
    v1::JobSizes sizes;
    for (const uint64_t id : request.ids()) {
      v1::JobSizes::Size& size = *sizes.add_jobs();
      // The users' jobs are listed as the steps of job 0.
      for (const uint64_t member : id != 0 ? FamilyOf(database, id) : std::vector<uint64_t>()) {
        size.set_bytes(size.bytes() + StoredBytesOf(database, member));
        size.set_pruned(size.pruned() || IsPruned(database, member));
      }
      database.TakeDamage();
    }
    return sizes;
  });
}

absl::StatusOr<v1::PruneReport> Prune(ControlPlane& control, const v1::PruneRequest& request) {
  if (!request.has_older_than_seconds() || !(request.older_than_seconds() >= 0))
    return BadInput("pruning needs an age, of 0 seconds or more");
  v1::PruneReport report;
  SUMITO_ASSIGN_OR_RETURN(const uint64_t before, SizeOfStore(control));
  report.set_bytes_before(before);
  SUMITO_ASSIGN_OR_RETURN(std::vector<uint64_t> jobs,
                          control.Reading<std::vector<uint64_t>>([](Database& database) {
                            return ListJobIds(database, 0, 0, std::numeric_limits<int64_t>::max());
                          }));
  std::ranges::reverse(jobs);
  Pruner pruner(control, request);
  for (const uint64_t id : jobs) SUMITO_RETURN_IF_ERROR(pruner.Visit(id, report));
  SUMITO_RETURN_IF_ERROR(pruner.PruneBuilds(report));
  if (!request.dry_run()) SUMITO_RETURN_IF_ERROR(ShrinkStore(control));
  SUMITO_ASSIGN_OR_RETURN(const uint64_t after, SizeOfStore(control));
  report.set_bytes_after(after);
  return report;
}

absl::Status WriteOnScheduler(ControlPlane& control,
                              absl::FunctionRef<absl::Status(Database&)> change) {
  return control
      .Changing<bool>([&](Scheduler& scheduler) -> absl::StatusOr<bool> {
        Database& database = scheduler.database();
        SUMITO_RETURN_IF_ERROR(database.WriteUsingReserve([&] { return change(database); }));
        return true;
      })
      .status();
}

absl::Status ShrinkStore(ControlPlane& control) {
  SUMITO_RETURN_IF_ERROR(WriteOnScheduler(control, [](Database& database) {
    MarkFreePages(database);
    return absl::OkStatus();
  }));
  for (bool more = true, gently = false; more;) {
    const absl::Status status = WriteOnScheduler(control, [&](Database& database) {
      SweepGarbage(database, gently);
      more = HasGarbage(database);
      return absl::OkStatus();
    });
    if (status.ok()) continue;
    if (!absl::IsResourceExhausted(status) || gently) return status;
    more = gently = true;
  }
  return control
      .Changing<bool>([](Scheduler& scheduler) {
        scheduler.database().EmptyLog();
        return true;
      })
      .status();
}

}  // namespace sumito
