// A job as JSON, as text and as a page's data. All three come from its typed result.
#pragma once

#include <string>

#include "coordinator/jobs/results/document.h"
#include "coordinator/report/json.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

// The object that its command prints with --json.
Json ReportOf(const v1::JobStatus& job);
// What its command prints otherwise. It holds only lines and tables.
Document DocumentOf(const v1::JobStatus& job);

// For lists: without its result.
Json DescribeJob(const v1::JobStatus& job);
// With the time left and any error.
Json DescribeJobProgress(const v1::JobStatus& job);
// With its report and its document too.
Json DescribeWholeJob(const v1::JobStatus& job);

// Its step, its title or its engines.
std::string SubjectOf(const v1::JobStatus& job);
// A token's name or "owner". Empty if that was not recorded.
std::string SubmitterName(const v1::JobStatus& job);

// "running", "paused" and so on, as in JSON.
std::string StateName(const v1::JobStatus& job);
// The same for people, who are also told "queued".
std::string StateInWords(const v1::JobStatus& job);

}  // namespace sumito
