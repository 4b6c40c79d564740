#include "coordinator/store/job_table.h"

#include <algorithm>
#include <limits>
#include <memory>

#include "coordinator/store/audit_table.h"
#include "coordinator/store/bulk_writes.h"
#include "coordinator/store/checksums.h"

namespace sumito {
namespace {

constexpr auto kStepEntries = static_cast<uint64_t>(RowKind::kStep);

// Gives its key, unless there is no such job.
std::optional<uint64_t> ReadStatus(Database& database, uint64_t id, v1::JobStatus& status) {
  const RowId row(RowKind::kJob, id);
  if (!CheckRow(database, row)) return std::nullopt;
  Database::Rows rows = database.Query("SELECT status, key FROM jobs WHERE id = ?", id);
  if (!rows.Next()) return std::nullopt;
  const std::string_view bytes = rows.Bytes(0);
  if (!status.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) || status.id() != id)
    database.ReportDamage(row.Describe());
  return rows.Number(1);
}

std::optional<StoredJob> LoadWithoutResult(Database& database, uint64_t id) {
  StoredJob job;
  const std::optional<uint64_t> key = ReadStatus(database, id, job.status);
  if (!key) return std::nullopt;
  job.key = *key;
  return job;
}

std::vector<uint64_t> Numbers(Database::Rows rows) {
  std::vector<uint64_t> numbers;
  while (rows.Next()) numbers.push_back(rows.Number(0));
  return numbers;
}

}  // namespace

uint64_t InsertJob(Database& database, uint64_t parent, const std::string& request_id) {
  database.Run(
      "INSERT INTO jobs (parent, state, key, request_id, status, report) VALUES (?, 0, 0, "
      "nullif(?, ''), x'', '')",
      parent, request_id);
  return database.Number("SELECT last_insert_rowid()");
}

// The result has a column of its own, so that lists need not read it.
void SaveJob(Database& database, const StoredJob& job) {
  database.set_subject(job.status.id());
  v1::JobStatus status = job.status;
  const std::unique_ptr<v1::Typed> result(status.release_result());
  database.Run("UPDATE jobs SET state = ?, key = ?, status = ?, report = ? WHERE id = ?",
               status.state(), job.key, Blob{status.SerializeAsString()},
               Blob{result != nullptr ? result->SerializeAsString() : status.report_json()},
               status.id());
  if (!IsFinished(status.state())) return;
  database.Run("DELETE FROM reserved_names WHERE job = ?", status.id());
  DeleteAuditsOf(database, status.id());
}

absl::StatusOr<StoredJob> LoadJobRow(Database& database, uint64_t id) {
  std::optional<StoredJob> job = LoadWithoutResult(database, id);
  const RowId result(RowKind::kResult, id);
  if (job && CheckRow(database, result)) {
    Database::Rows rows = database.Query("SELECT report FROM jobs WHERE id = ?", id);
    const std::string report(rows.Next() ? rows.Bytes(0) : "");
    if (job->status.version() == 0) {
      job->status.set_report_json(report);
    } else if (!report.empty() && !job->status.mutable_result()->ParseFromString(report)) {
      database.ReportDamage(result.Describe());
    }
  }
  SUMITO_RETURN_IF_ERROR(database.error());
  if (job) return *std::move(job);
  return Error(absl::StatusCode::kNotFound, "there is no job {}; `sumito jobs list` shows them",
               id);
}

void LoadJobStatus(Database& database, uint64_t id, v1::JobStatus& status) {
  if (!ReadStatus(database, id, status)) database.ReportLoss(RowId(RowKind::kJob, id).Describe());
}

uint64_t CountedUnits(Database& database, uint64_t id) {
  const std::optional<StoredJob> job = LoadWithoutResult(database, id);
  return job ? job->status.units() : 0;
}

uint64_t FindRequest(Database& database, const std::string& request_id) {
  CheckRow(database, {RowKind::kExtension, request_id});
  return database.Number(
      "SELECT id FROM jobs WHERE request_id = ?1 UNION SELECT job FROM extensions WHERE request_id "
      "= ?1",
      request_id);
}

void SaveExtensionRequest(Database& database, const std::string& request_id, uint64_t job) {
  if (!request_id.empty()) database.Run("INSERT INTO extensions VALUES (?, ?)", request_id, job);
}

std::vector<uint64_t> ListJobIds(Database& database, uint64_t parent, uint64_t before,
                                 uint64_t limit) {
  return Numbers(database.Query(
      "SELECT id FROM jobs WHERE parent = ?1 AND id < ?2 UNION SELECT subkey FROM checksums WHERE "
      "kind = ?4 AND key = ?1 AND subkey < ?2 ORDER BY 1 DESC LIMIT ?3",
      parent, before > 0 ? before : std::numeric_limits<int64_t>::max(), limit, kStepEntries));
}

v1::JobStatus LoadListedJob(Database& database, uint64_t parent, uint64_t id) {
  std::optional<StoredJob> job = LoadWithoutResult(database, id);
  if (job && job->status.parent() == parent) return std::move(job->status);
  database.ReportDamage(RowId(RowKind::kStep, parent, id).Describe());
  return {};
}

std::vector<v1::JobStatus> ListJobs(Database& database, uint64_t parent, uint64_t before,
                                    uint64_t limit) {
  std::vector<v1::JobStatus> jobs;
  for (const uint64_t id : ListJobIds(database, parent, before, limit)) {
    v1::JobStatus job = LoadListedJob(database, parent, id);
    if (database.error().ok()) jobs.push_back(std::move(job));
  }
  return jobs;
}

std::vector<uint64_t> ChildIds(Database& database, uint64_t parent) {
  std::vector<uint64_t> ids = ListJobIds(database, parent, 0, std::numeric_limits<int64_t>::max());
  std::ranges::reverse(ids);
  for (const uint64_t id : ids) {
    const RowId step(RowKind::kStep, parent, id);
    if (!CheckRow(database, step)) database.ReportDamage(step.Describe());
  }
  return ids;
}

std::vector<uint64_t> UnfinishedChildIds(Database& database, uint64_t parent) {
  return Numbers(
      database.Query("SELECT id FROM jobs WHERE parent = ? AND state NOT IN (?, ?) ORDER BY id",
                     parent, v1::DONE, v1::CANCELLED));
}

std::vector<uint64_t> AllJobIds(Database& database) {
  return Numbers(database.Query(
      "SELECT id FROM jobs UNION SELECT subkey FROM checksums WHERE kind = ? ORDER BY 1",
      kStepEntries));
}

std::vector<uint64_t> RunningJobIds(Database& database) {
  return Numbers(database.Query("SELECT id FROM jobs WHERE parent = 0 AND state = ? ORDER BY id",
                                v1::RUNNING));
}

void ScanJobRows(Database& database,
                 absl::FunctionRef<void(uint64_t id, std::string_view status)> visit) {
  Database::Rows rows = database.Query("SELECT id, status FROM jobs ORDER BY id");
  while (rows.Next()) visit(rows.Number(0), rows.Bytes(1));
}

void MarkSuspect(Database& database, uint64_t id, std::set<uint64_t>& marked) {
  absl::StatusOr<StoredJob> job = LoadJobRow(database, id);
  if (!job.ok()) return;
  job->status.set_suspect(true);
  SaveJob(database, *job);
  marked.insert(id);
  MarkSuspect(database, job->status.parent(), marked);
}

std::set<uint64_t> DeleteJob(Database& database, uint64_t id) {
  std::set<uint64_t> removed = {id};
  // Where a row and its entry disagree about the parent, the job may be another's.
  for (const uint64_t child : Numbers(database.Query(
           "SELECT subkey FROM checksums WHERE kind = ?2 AND key = ?1 AND subkey > ?1 AND "
           "ifnull((SELECT parent FROM jobs WHERE id = subkey), ?1) = ?1",
           id, kStepEntries))) {
    removed.merge(DeleteJob(database, child));
  }
  DropJobData(database, id);
  DeleteAuditsOf(database, id);
  database.Run("DELETE FROM reserved_names WHERE job = ?", id);
  database.Run("DELETE FROM extensions WHERE job = ?", id);
  database.Run("DELETE FROM trees WHERE job = ?", id);
  if (database.Number("SELECT 1 FROM jobs WHERE id = ?", id) == 0)
    database.Run("DELETE FROM checksums WHERE kind = ? AND subkey = ?", kStepEntries, id);
  DropRow(database, {RowKind::kJob, id});
  ForgetRows(database, RowKind::kResult, std::to_string(id));
  return removed;
}

}  // namespace sumito
