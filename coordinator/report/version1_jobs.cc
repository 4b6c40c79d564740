#include "coordinator/report/version1_jobs.h"

#include <google/protobuf/message.h>

#include <memory>

#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/spec.h"
#include "coordinator/report/json.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// Version 1 named the likeliest culprit, as in "v3 lost strength (41.0% sure)", however unsure.
void WithdrawUnsureClaim(v1::JobStatus& job) {
  const std::string_view claim = job.headline();
  const size_t start = claim.rfind('(') + 1;
  const std::optional<double> percent =
      ParseNumber<double>(claim.substr(start, claim.rfind('%') - start));
  if (!percent || *percent >= 100 * job.spec().bisect().confidence() - 0.05) return;
  job.set_headline(fmt::format("inconclusive: at best {:.1f}% sure of any answer", *percent));
}

}  // namespace

void UpgradeJob(v1::JobStatus& job) {
  if (job.version() >= kJobVersion) return;
  job.set_version(kJobVersion);
  UpgradeVersion1Spec(*job.mutable_spec());
  if (job.spec().has_bisect() && job.state() == v1::DONE) WithdrawUnsureClaim(job);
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
