// A job as the pages show it, live or in an exported report.
#pragma once

#include "coordinator/stats/report.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

// What `jobs list` says of it, with any error and an estimate of the time left.
Json DescribeJobProgress(const v1::JobStatus& job);
// The same, with its report.
Json DescribeWholeJob(const v1::JobStatus& job);

}  // namespace sumito
