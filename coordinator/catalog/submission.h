// From a request to a stored job.
#pragma once

#include "coordinator/catalog/uploads.h"
#include "coordinator/store/job_table.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// Resolves the engines, checks everything and stores the job, in the caller's transaction. A
// request to grow a tree that exists gives that tree's job again, unless `is_running` says that it
// is.
absl::StatusOr<StoredJob> StoreSubmission(Database& database, Uploads& uploads,
                                          const v1::SubmitRequest& request,
                                          absl::FunctionRef<bool(uint64_t job)> is_running);

// Stores a job whose spec is complete.
StoredJob StoreNewJob(Database& database, v1::JobStatus status, const std::string& request_id);

// Removes the files that no job or engine refers to any more.
void DeleteUnusedFiles(Database& database);

}  // namespace sumito
