// The stored jobs. Their counts may be a moment old; the batch log is the truth.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "coordinator/store/database.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

struct StoredJob {
  v1::JobStatus status;
  uint64_t key = 0;  // See Lease.job_key.
};

inline bool IsFinished(v1::JobState state) { return state == v1::DONE || state == v1::CANCELLED; }

// Takes the next id, which is never used again. The row is complete after SaveJob().
uint64_t InsertJob(Database& database, uint64_t parent, const std::string& request_id);
// A finished job gives up its reserved names and its audits.
void SaveJob(Database& database, const StoredJob& job);

// As it was written: a job of version 1 has a JSON report in place of a result.
absl::StatusOr<StoredJob> LoadJobRow(Database& database, uint64_t id);
// The same without its result, for a job that must be there.
void LoadJobStatus(Database& database, uint64_t id, v1::JobStatus& status);
// How many units its row says that it has counted; 0 if there is no such job.
uint64_t CountedUnits(Database& database, uint64_t id);
// 0 if there is none.
uint64_t FindRequest(Database& database, const std::string& request_id);
// For a request that made an existing job go on.
void SaveExtensionRequest(Database& database, const std::string& request_id, uint64_t job);

// Newest first, with any whose rows have been lost.
std::vector<uint64_t> ListJobIds(Database& database, uint64_t parent, uint64_t before,
                                 uint64_t limit);
// One of those, without its report.
v1::JobStatus LoadListedJob(Database& database, uint64_t parent, uint64_t id);
// All of those.
std::vector<v1::JobStatus> ListJobs(Database& database, uint64_t parent, uint64_t before,
                                    uint64_t limit);
// Oldest first.
std::vector<uint64_t> ChildIds(Database& database, uint64_t parent);
std::vector<uint64_t> UnfinishedChildIds(Database& database, uint64_t parent);
std::vector<uint64_t> AllJobIds(Database& database);
std::vector<uint64_t> RunningJobIds(Database& database);
// Visits every job's serialized JobStatus, oldest first. Nothing is checked, so it is only for
// choosing which jobs to load.
void ScanJobRows(Database& database,
                 absl::FunctionRef<void(uint64_t id, std::string_view status)> visit);

// Marks a job, and the one that started it, and adds them to `marked`.
void MarkSuspect(Database& database, uint64_t id, std::set<uint64_t>& marked);

// With its children, whose ids it returns with its own. Their games and trees become garbage.
// Their rows may be damaged or lost.
std::set<uint64_t> DeleteJob(Database& database, uint64_t id);

}  // namespace sumito
