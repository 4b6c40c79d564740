#include "coordinator/catalog/jobs/removal.h"

#include <algorithm>
#include <set>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/store/audit_table.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/build_table.h"
#include "coordinator/store/bulk_writes.h"
#include "coordinator/store/catalog_tables.h"

namespace sumito {

std::vector<uint64_t> UnfinishedJobIds(Database& database) {
  std::vector<uint64_t> ids = UnfinishedChildIds(database, 0);
  for (size_t next = 0; next < ids.size(); ++next) {
    const std::vector<uint64_t> steps = UnfinishedChildIds(database, ids[next]);
    ids.insert(ids.end(), steps.begin(), steps.end());
  }
  return ids;
}

std::optional<std::set<std::string>> FilesInUse(
    Database& database, absl::FunctionRef<bool(const v1::JobStatus&)> counts) {
  std::set<std::string> used;
  for (const v1::NamedEngine& named : AllEngines(database)) {
    for (std::string& sha256 : FilesOf(named.engine())) used.insert(std::move(sha256));
  }
  if (database.TakeDamage()) return std::nullopt;
  for (const uint64_t id : AllJobIds(database)) {
    const StoredJob job = LoadJobRow(database, id).value_or(StoredJob());
    if (database.TakeDamage()) return std::nullopt;
    if (!counts(job.status)) continue;
    for (std::string& sha256 : FilesOfJob(job.status)) used.insert(std::move(sha256));
  }
  return used;
}

void RemoveUnusedFiles(Database& database) {
  std::optional<std::set<std::string>> used =
      FilesInUse(database, [](const v1::JobStatus&) { return true; });
  if (!used) return;
  KeepBuildsOf(database, *used);
  for (const std::string& sha256 : AllFiles(database)) {
    if (!used->contains(sha256)) DeleteFile(database, sha256);
  }
}

absl::Status RemoveJob(Database& database, uint64_t id) {
  const std::set<uint64_t> removed = DeleteJob(database, id);
  SUMITO_RETURN_IF_ERROR(database.error());
  for (const uint64_t other : AllJobIds(database)) {
    const StoredJob job = LoadJobRow(database, other).value_or(StoredJob());
    database.TakeDamage();
    const auto is_removed = [&](uint64_t needed) { return removed.contains(needed); };
    // A job that goes on from another cannot be folded again, or extended, without it.
    const bool heir = KindOf(job.status.spec()).inherit != nullptr;
    if ((heir || !IsFinished(job.status.state())) &&
        std::ranges::any_of(ReferencesOf(job.status.spec()).jobs, is_removed)) {
      return BadInput("job {} still needs the games of job {}; {} it first", other, id,
                      heir ? "delete" : "finish, cancel or delete");
    }
  }
  RemoveUnusedFiles(database);
  return absl::OkStatus();
}

absl::StatusOr<VoidedJobs> VoidUnitsBy(Database& database, const std::string& worker,
                                       absl::FunctionRef<uint64_t()> new_key) {
  VoidedJobs voided;
  for (const auto& [id, first_unit] : FirstUnitsBy(database, worker)) {
    absl::StatusOr<StoredJob> job = LoadJob(database, id);
    // It may be deleted, and not yet swept away. A damaged one answers nothing.
    if (database.TakeDamage() || absl::IsNotFound(job.status())) continue;
    database.set_subject(id);
    SUMITO_RETURN_IF_ERROR(job.status());
    v1::JobStatus& status = job->status;
    // A job that has started steps has acted on its units.
    if (IsFinished(status.state()) || !ChildIds(database, id).empty()) {
      if (first_unit < status.units() || !IsFinished(status.state()))
        MarkSuspect(database, id, voided.suspect);
      continue;
    }
    DeleteBatchesBy(database, id, worker);
    DropCheckpoint(database, id, first_unit);
    if (IsAdaptive(status.spec())) {
      // Everything after the first voided unit may have been planned from it.
      DeleteUnitsFrom(database, id, first_unit);
      job->key = new_key();
    }
    // The audits of units that stay are still wanted.
    for (v1::Audit& audit : LoadAudits(database, id)) {
      const bool stays = !audit.votes().empty() && audit.votes(0).worker() != worker &&
                         (!IsAdaptive(status.spec()) || audit.first_unit() < first_unit);
      audit.set_job_key(job->key);
      stays ? SaveAudit(database, audit) : DeleteAudit(database, id, audit.first_unit());
    }
    // Without a result, whoever reads it next works it out from the log.
    if (first_unit < status.units()) {
      status.set_games(status.games() / status.units() * first_unit);
      status.set_units(first_unit);
      status.clear_result();
      status.clear_headline();
    }
    SaveJob(database, *job);
    voided.replayed.push_back(*std::move(job));
  }
  return voided;
}

}  // namespace sumito
