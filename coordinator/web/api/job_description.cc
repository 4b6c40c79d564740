#include "coordinator/web/api/job_description.h"

#include "coordinator/catalog/descriptions.h"

namespace sumito {

Json DescribeJobProgress(const v1::JobStatus& job) {
  Json json = DescribeJob(job);
  const double done = job.progress();
  const bool moving = job.state() == v1::RUNNING && job.waiting().empty() && done > 0;
  json["seconds_left"] = moving ? Json(job.seconds() * std::max(0.0, 1 - done) / done) : Json();
  json["error"] = job.error();
  return json;
}

Json DescribeWholeJob(const v1::JobStatus& job) {
  Json json = DescribeJobProgress(job);
  json["seed"] = std::to_string(job.spec().seed());
  json["report"] = ParseJson(job.report_json());
  return json;
}

}  // namespace sumito
