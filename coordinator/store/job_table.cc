#include "coordinator/store/job_table.h"

#include <limits>
#include <memory>

#include "coordinator/store/audit_table.h"
#include "coordinator/store/bulk_writes.h"

namespace sumito {
namespace {

v1::JobStatus ParseStatus(Database& database, std::string_view bytes) {
  v1::JobStatus status;
  if (!status.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    database.ReportDamage("a job");
  return status;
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
  Database::Rows rows = database.Query("SELECT status, report, key FROM jobs WHERE id = ?", id);
  if (!rows.Next())
    return Error(absl::StatusCode::kNotFound, "there is no job {}; `sumito jobs list` shows them",
                 id);
  StoredJob job = {ParseStatus(database, rows.Bytes(0)), rows.Number(2)};
  const std::string report(rows.Bytes(1));
  if (job.status.version() == 0) {
    job.status.set_report_json(report);
  } else if (!report.empty() && !job.status.mutable_result()->ParseFromString(report)) {
    database.ReportDamage("a job");
  }
  return job;
}

uint64_t FindRequest(Database& database, const std::string& request_id) {
  return database.Number(
      "SELECT id FROM jobs WHERE request_id = ?1 UNION SELECT job FROM extensions WHERE request_id "
      "= ?1",
      request_id);
}

void SaveExtensionRequest(Database& database, const std::string& request_id, uint64_t job) {
  if (!request_id.empty()) database.Run("INSERT INTO extensions VALUES (?, ?)", request_id, job);
}

std::vector<v1::JobStatus> ListJobs(Database& database, uint64_t parent, uint64_t before,
                                    uint64_t limit) {
  Database::Rows rows =
      database.Query("SELECT status FROM jobs WHERE parent = ? AND id < ? ORDER BY id DESC LIMIT ?",
                     parent, before > 0 ? before : std::numeric_limits<int64_t>::max(), limit);
  std::vector<v1::JobStatus> jobs;
  while (rows.Next()) jobs.push_back(ParseStatus(database, rows.Bytes(0)));
  return jobs;
}

std::vector<uint64_t> ChildIds(Database& database, uint64_t parent) {
  return Numbers(database.Query("SELECT id FROM jobs WHERE parent = ? ORDER BY id", parent));
}

std::vector<uint64_t> UnfinishedChildIds(Database& database, uint64_t parent) {
  return Numbers(
      database.Query("SELECT id FROM jobs WHERE parent = ? AND state NOT IN (?, ?) ORDER BY id",
                     parent, v1::DONE, v1::CANCELLED));
}

std::vector<uint64_t> AllJobIds(Database& database) {
  return Numbers(database.Query("SELECT id FROM jobs ORDER BY id"));
}

std::vector<uint64_t> RunningJobIds(Database& database) {
  return Numbers(database.Query("SELECT id FROM jobs WHERE parent = 0 AND state = ? ORDER BY id",
                                v1::RUNNING));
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
  for (const uint64_t child : ChildIds(database, id)) removed.merge(DeleteJob(database, child));
  DropJobData(database, id);
  DeleteAuditsOf(database, id);
  database.Run("DELETE FROM reserved_names WHERE job = ?", id);
  database.Run("DELETE FROM extensions WHERE job = ?", id);
  database.Run("DELETE FROM trees WHERE job = ?", id);
  database.Run("DELETE FROM jobs WHERE id = ?", id);
  return removed;
}

}  // namespace sumito
