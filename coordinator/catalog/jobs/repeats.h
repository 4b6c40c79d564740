// Running a stored job again, from its spec alone.
#pragma once

#include "absl/functional/function_ref.h"
#include "coordinator/store/database.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// Refuses a job whose engines would now play other games.
absl::Status CheckRepeatable(const v1::JobStatus& job);

// The spec for a request that `repeats` a job. Every default in it is as that job resolved it, and
// its engines and book are in the store, so the submitter needs no file.
absl::StatusOr<v1::JobSpec> SpecToRepeat(Database& database, const v1::SubmitRequest& request);

// Lets `edit` change the part of a spec that belongs to its kind, whichever field holds that.
absl::Status EditKindSpec(v1::JobSpec& spec,
                          absl::FunctionRef<absl::Status(google::protobuf::Message&)> edit);

}  // namespace sumito
