#include "coordinator/report/version1_jobs.h"

#include <google/protobuf/message.h>

#include <memory>

#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/spec.h"
#include "coordinator/report/json.h"

namespace sumito {

void UpgradeJob(v1::JobStatus& job) {
  if (job.version() >= kJobVersion) return;
  job.set_version(kJobVersion);
  UpgradeVersion1Spec(*job.mutable_spec());
  const JobKind& kind = KindOf(job.spec());
  const Json report = ParseJson(job.report_json());
  job.clear_report_json();
  if (kind.result_type == nullptr || report.empty()) return;
  const std::unique_ptr<google::protobuf::Message> result = NewResult(kind);
  FromJson(report, *result);
  if (result->ByteSizeLong() == 0) return;
  Wrap(*result, *job.mutable_result());
  if (kind.conclude != nullptr) job.set_conclusion(kind.conclude(job));
}

}  // namespace sumito
