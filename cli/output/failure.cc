#include "cli/output/failure.h"

#include <cstdio>
#include <string>

#include "absl/strings/cord.h"
#include "cli/output/table.h"
#include "coordinator/report/json.h"
#include "coordinator/report/text.h"

namespace sumito {
namespace {

constexpr const char* kJobPayload = "sumito/job";

}  // namespace

ExitStatus ExitStatusOf(const CommandResult& result) {
  switch (result.status().code()) {
    case absl::StatusCode::kOk:
      return *result;
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kPermissionDenied:
    case absl::StatusCode::kUnauthenticated:
      return kExitBadInput;
    default:
      return kExitFailed;
  }
}

absl::Status WithJob(uint64_t job, absl::Status failure) {
  failure.SetPayload(kJobPayload, absl::Cord(std::to_string(job)));
  return failure;
}

void PrintFailure(const absl::Status& failure, bool json) {
  const std::string message = MessageOf(failure);
  std::fprintf(stderr, "sumito: %s\n", PrintableLines(message).c_str());
  if (!json || HasPrintedJson()) return;
  Json object = {{"error", ToUtf8(message)}, {"status", int{ExitStatusOf(failure)}}};
  if (const auto job = failure.GetPayload(kJobPayload))
    object["job"] = ParseNumber<uint64_t>(std::string(*job)).value_or(0);
  std::puts(DumpJson(object).c_str());
}

}  // namespace sumito
