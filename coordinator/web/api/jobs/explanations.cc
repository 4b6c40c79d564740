#include "coordinator/web/api/jobs/explanations.h"

#include "coordinator/report/explain/explainer.h"
#include "coordinator/report/json.h"

namespace sumito {
namespace {

constexpr size_t kMaxKeptExplanations = 8;

}  // namespace

Answer Explanations::Get(uint64_t job, const std::string& engine) {
  MutexLock lock(mutex_);
  if (!kept_.contains({job, engine})) {
    if (kept_.size() == kMaxKeptExplanations)
      std::erase_if(kept_, [](const auto& entry) { return !entry.second->IsWorking(); });
    if (kept_.size() == kMaxKeptExplanations)
      return absl::UnavailableError("too many jobs are being explained at once");
    kept_[{job, engine}] =
        std::make_shared<SlowValue<Answer>>([this, job, engine] { return WorkOut(job, engine); });
  }
  const std::shared_ptr<SlowValue<Answer>> slow = kept_[{job, engine}];
  lock.unlock();
  const std::shared_ptr<const Answer> answer = slow->Get();
  return answer != nullptr ? *answer : R"({"pending":true})";
}

Answer Explanations::WorkOut(uint64_t job, const std::string& engine) {
  v1::JobRequest request;
  request.set_id(job);
  SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus status, control_.GetJob(request));
  SUMITO_ASSIGN_OR_RETURN(Explainer explainer, Explainer::Create(status, {.engine = engine}));
  SUMITO_ASSIGN_OR_RETURN(const Pieces<v1::GameRecords> next, control_.ExportGames(request));
  while (!closing_) {
    SUMITO_ASSIGN_OR_RETURN(const std::optional<v1::GameRecords> games, next());
    if (!games) return DumpJson(ToJson(explainer.Finish()));
    SUMITO_RETURN_IF_ERROR(explainer.Add(*games));
  }
  return absl::UnavailableError("the coordinator is stopping");
}

}  // namespace sumito
