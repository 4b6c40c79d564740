#include "coordinator/control/job_filter.h"

#include <algorithm>
#include <string>
#include <vector>

#include "coordinator/jobs/job_kind.h"
#include "coordinator/report/job_report.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// A shorter start of a hash would match by chance.
constexpr size_t kMinHashDigits = 6;

absl::Status CheckChoices(const google::protobuf::RepeatedPtrField<std::string>& given,
                          std::string_view what, const std::vector<std::string>& known) {
  for (const std::string& word : given) {
    if (std::ranges::count(known, word) == 0)
      return BadInput("{} is no {} of job; they are {}", Quote(word), what, Join(known, ", "));
  }
  return absl::OkStatus();
}

bool IsEngine(const v1::Engine& engine, const std::string& wanted) {
  const v1::Lineage& lineage = engine.lineage();
  const std::string& name = engine.name();
  return name.substr(0, name.find_first_of(",#")) == wanted || name == wanted ||
         lineage.family() == wanted ||
         (wanted.size() >= kMinHashDigits &&
          (engine.identity().starts_with(wanted) || lineage.commit().hash().starts_with(wanted)));
}

}  // namespace

absl::Status CheckJobFilter(const v1::ListJobsRequest& request) {
  std::vector<std::string> states = {"queued"};
  for (int state = 0; state < v1::JobState_ARRAYSIZE; ++state)
    states.push_back(Lower(v1::JobState_Name(state)));
  SUMITO_RETURN_IF_ERROR(CheckChoices(request.states(), "state", states));
  return CheckChoices(request.kinds(), "kind", JobKindNames());
}

bool PassesJobFilter(const v1::ListJobsRequest& request, const v1::JobStatus& job) {
  const auto allows = [](const auto& choices, const std::string& word) {
    return choices.empty() || std::ranges::count(choices, word) > 0;
  };
  const auto is_engine = [&](const v1::Engine& engine) {
    return IsEngine(engine, request.engine());
  };
  return (allows(request.states(), StateName(job)) ||
          allows(request.states(), StateInWords(job))) &&
         allows(request.kinds(), job.kind()) &&
         (request.submitter().empty() || request.submitter() == SubmitterName(job)) &&
         (request.engine().empty() || std::ranges::any_of(job.spec().engines(), is_engine) ||
          is_engine(job.product()));
}

}  // namespace sumito
