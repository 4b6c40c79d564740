// From a request to a stored job.
#pragma once

#include <cstdint>
#include <string>

#include "coordinator/catalog/uploads.h"
#include "coordinator/store/job_table.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// Resolves the engines and every default, and checks everything. It only reads, and may be slow.
absl::StatusOr<v1::JobSpec> ResolveSubmission(Database& database, Uploads& uploads,
                                              const v1::SubmitRequest& request);

// A job that is about to be stored.
struct NewJob {
  // With a resolved spec, and for a step its parent.
  v1::JobStatus status;
  std::string request_id;
  uint64_t key = 0;
};

// The rest belong in a transaction.

// Keeps the job's files and takes its names. A request that was stored before gives the same job.
// One to grow a tree that exists gives that tree's job, unless `is_running` says that it is.
absl::StatusOr<StoredJob> StoreSubmission(Database& database, const Uploads& uploads, NewJob job,
                                          absl::FunctionRef<bool(uint64_t job)> is_running);

// For a step, whose files are in the store.
absl::StatusOr<StoredJob> StoreNewJob(Database& database, NewJob job);

}  // namespace sumito
