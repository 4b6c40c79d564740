// Listing, searching and showing jobs.
#pragma once

#include "coordinator/control/control_plane.h"
#include "coordinator/report/json.h"
#include "coordinator/web/api/jobs/job_index.h"
#include "coordinator/web/api/parameters.h"

namespace sumito {

// Newest first. Its cursor is a job's id, so that new jobs do not shift the pages.
absl::StatusOr<Json> ListJobPage(ControlPlane& control, const Parameters& parameters);
// Users' jobs, filtered and sorted, with their total.
absl::StatusOr<Json> SearchJobs(ControlPlane& control, JobIndex& index,
                                const Parameters& parameters);

// All that a job's page shows. With a data directory, its `rerun` command works from any folder.
Json DescribeJobPage(const v1::JobStatus& job, const std::string& data_directory = "");
v1::NamedEngine Unregistered(const v1::Engine& engine);
// Where a fit's data came from: each source's `job` or `path`.
Json DescribeFitData(const v1::JobSpec& spec);
absl::StatusOr<std::string> ShowBook(Database& database, uint64_t job);

}  // namespace sumito
