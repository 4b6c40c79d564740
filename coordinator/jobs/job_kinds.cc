// The table of job kinds.
#include <algorithm>

#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/job_kind.h"

namespace sumito {

// Each is defined in its own folder. The first that matches a spec is its kind.
#define SUMITO_JOB_KINDS(KIND) \
  KIND(kAnalyseKind)           \
  KIND(kAnnotateKind)          \
  KIND(kBisectKind)            \
  KIND(kBookCompareKind)       \
  KIND(kExploreKind)           \
  KIND(kFitKind)               \
  KIND(kLayoutsKind)           \
  KIND(kSprtKind)              \
  KIND(kMatchKind)             \
  KIND(kRaceKind)              \
  KIND(kSelfPlayKind)          \
  KIND(kSpsaKind)              \
  KIND(kTournamentKind)        \
  KIND(kTrainKind)             \
  KIND(kTuneKind)

#define SUMITO_DECLARE_KIND(kind) extern const JobKind kind;
#define SUMITO_LIST_KIND(kind) &(kind),
SUMITO_JOB_KINDS(SUMITO_DECLARE_KIND)

namespace {

std::vector<const JobKind*>& JobKinds() {
  static std::vector<const JobKind*> kinds = {SUMITO_JOB_KINDS(SUMITO_LIST_KIND)};
  return kinds;
}

}  // namespace

void RegisterJobKind(const JobKind& kind) { JobKinds().push_back(&kind); }

const JobKind* FindJobKind(const v1::JobSpec& spec) {
  const auto found =
      std::ranges::find_if(JobKinds(), [&](const JobKind* kind) { return kind->matches(spec); });
  return found == JobKinds().end() ? nullptr : *found;
}

const JobKind& KindOf(const v1::JobSpec& spec) {
  static constexpr JobKind kUnknown = {.name = "unknown", .units = JobKind::Units::kNone};
  const JobKind* kind = FindJobKind(spec);
  return kind != nullptr ? *kind : kUnknown;
}

std::vector<std::string> JobKindNames() {
  std::vector<std::string> names;
  for (const JobKind* kind : JobKinds()) names.emplace_back(kind->name);
  std::ranges::sort(names);
  return names;
}

std::unique_ptr<google::protobuf::Message> NewResult(const JobKind& kind) {
  return std::unique_ptr<google::protobuf::Message>(
      google::protobuf::MessageFactory::generated_factory()
          ->GetPrototype(kind.result_type())
          ->New());
}

bool IsAdaptive(const v1::JobSpec& spec) {
  const JobKind& kind = KindOf(spec);
  return kind.is_adaptive != nullptr && kind.is_adaptive(spec);
}

JobReferences ReferencesOf(const v1::JobSpec& spec) {
  const JobKind& kind = KindOf(spec);
  JobReferences references = kind.references != nullptr ? kind.references(spec) : JobReferences();
  if (!spec.openings().book().empty()) references.files.push_back(spec.openings().book());
  return references;
}

std::vector<std::string> FilesOfJob(const v1::JobStatus& job) {
  std::vector<std::string> files = ReferencesOf(job.spec()).files;
  for (const v1::Engine& engine : job.spec().engines())
    std::ranges::move(FilesOf(engine), std::back_inserter(files));
  std::ranges::move(FilesOf(job.product()), std::back_inserter(files));
  return files;
}

absl::StatusOr<std::unique_ptr<Job>> StartJob(const v1::JobSpec& spec, JobInputs& inputs) {
  const JobKind* kind = FindJobKind(spec);
  if (kind == nullptr) return BadInput("the job has no kind that this Sumito knows");
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(spec.conditions().rules()));
  return kind->start(spec, variant, inputs);
}

}  // namespace sumito
