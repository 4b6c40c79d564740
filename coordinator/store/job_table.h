// The stored jobs. Their counts are checkpoints; the batch log is the truth.
#pragma once

#include <cstdint>
#include <optional>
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
void SaveJob(Database& database, const StoredJob& job);

absl::StatusOr<StoredJob> LoadJob(Database& database, uint64_t id);
// 0 if there is none.
uint64_t FindRequest(Database& database, const std::string& request_id);

// Newest first, without their reports.
std::vector<v1::JobStatus> ListJobs(Database& database, uint64_t parent, uint64_t before,
                                    uint64_t limit);
// Oldest first.
std::vector<uint64_t> ChildIds(Database& database, uint64_t parent);
std::vector<uint64_t> AllJobIds(Database& database);
std::vector<uint64_t> RunningJobIds(Database& database);

// Marks a job, and the one that started it.
void MarkSuspect(Database& database, uint64_t id);

// With its games, its tree and its children.
void DeleteJob(Database& database, uint64_t id);

}  // namespace sumito
