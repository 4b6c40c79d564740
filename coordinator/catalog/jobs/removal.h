// Taking jobs, files and a faulty worker's units out of the store, in the caller's transaction.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "coordinator/store/job_table.h"

namespace sumito {

// The jobs that may yet run, steps included. What they need cannot be removed.
std::vector<uint64_t> UnfinishedJobIds(Database& database);

// The files of the registered engines, and of the jobs that count. Nothing if one of those is
// damaged, since it may need any file.
std::optional<std::set<std::string>> FilesInUse(
    Database& database, absl::FunctionRef<bool(const v1::JobStatus&)> counts);

// Those that no engine and no job names.
void RemoveUnusedFiles(Database& database);

// With its steps and the files that only it needed. Its games are left as garbage. Refuses a job
// whose games an unfinished one reads.
absl::Status RemoveJob(Database& database, uint64_t id);

struct VoidedJobs {
  std::vector<StoredJob> replayed;
  std::set<uint64_t> suspect;
};

// Removes a worker's units from every job that can play them again, and marks as suspect the
// others that used them. `new_key` gives values for Lease.job_key.
absl::StatusOr<VoidedJobs> VoidUnitsBy(Database& database, const std::string& worker,
                                       absl::FunctionRef<uint64_t()> new_key);

}  // namespace sumito
