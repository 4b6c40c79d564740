#include "coordinator/catalog/jobs/repeats.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include <memory>

#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/jobs/job_kind.h"
#include "coordinator/jobs/results/typed.h"
#include "eval/engines/built_in.h"

namespace sumito {

absl::Status EditKindSpec(v1::JobSpec& spec,
                          absl::FunctionRef<absl::Status(google::protobuf::Message&)> edit) {
  namespace pb = google::protobuf;
  if (const pb::FieldDescriptor* field =
          v1::JobSpec::descriptor()->FindFieldByNumber(spec.kind_case());
      field != nullptr && !spec.has_other()) {
    return edit(*v1::JobSpec::GetReflection()->MutableMessage(&spec, field));
  }
  const pb::Descriptor* type =
      pb::DescriptorPool::generated_pool()->FindMessageTypeByName(spec.other().type());
  if (type == nullptr) return BadInput("the job has no kind that this Sumito knows");
  const std::unique_ptr<pb::Message> own(
      pb::MessageFactory::generated_factory()->GetPrototype(type)->New());
  if (!own->ParseFromString(spec.other().value())) return BadInput("the job's spec cannot be read");
  SUMITO_RETURN_IF_ERROR(edit(*own));
  Wrap(*own, *spec.mutable_other());
  return absl::OkStatus();
}

absl::Status CheckRepeatable(const v1::JobStatus& job) {
  for (const v1::Engine& engine : job.spec().engines()) {
    if (!engine.has_built_in() || engine.built_in().search_revision() == kSearchRevision) continue;
    return BadInput(
        "job {} ran under search revision {}, and under this Sumito's revision {} its engines play "
        "other games",
        job.id(), engine.built_in().search_revision(), kSearchRevision);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::JobSpec> SpecToRepeat(Database& database, const v1::SubmitRequest& request) {
  SUMITO_ASSIGN_OR_RETURN(const StoredJob job, LoadJob(database, request.repeats()));
  v1::JobSpec spec = job.status.spec();
  SUMITO_RETURN_IF_ERROR(CheckRepeatable(job.status));
  for (const uint64_t input : ReferencesOf(spec).jobs) {
    SUMITO_RETURN_IF_ERROR(Within(fmt::format("job {} reads job {}", request.repeats(), input),
                                  LoadJob(database, input).status()));
  }
  const v1::JobSpec& asked = request.spec();
  spec.set_command(asked.command());
  spec.set_note(asked.note());
  spec.set_priority(asked.priority());
  *spec.mutable_outputs() = asked.outputs();
  if (!asked.title().empty()) spec.set_title(asked.title());
  // Every kind calls the name of what it makes `name`, and chooses one if that is empty.
  SUMITO_RETURN_IF_ERROR(EditKindSpec(spec, [](google::protobuf::Message& own) {
    if (const auto* name = own.GetDescriptor()->FindFieldByName("name"))
      own.GetReflection()->ClearField(&own, name);
    return absl::OkStatus();
  }));
  return spec;
}

}  // namespace sumito
