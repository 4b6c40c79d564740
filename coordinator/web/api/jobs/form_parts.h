// The fields of job forms that hold lists, or need something from the store.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "coordinator/control/control_plane.h"
#include "coordinator/web/api/parameters.h"

namespace sumito {

// A job while its form is being read.
struct FormJob {
  v1::SubmitRequest request;
  std::string command;

  v1::JobSpec& spec() { return *request.mutable_spec(); }
};

// As 7 or job:7.
absl::StatusOr<uint64_t> JobInWord(std::string_view field, std::string_view word);
// A name, and then any ,key=value.
absl::StatusOr<v1::EngineRequest> ReadEngineText(std::string_view text);

// For `tune` and `spsa`: each line of `options` is NAME or NAME=LO:HI.
absl::Status AddTunedOptions(ControlPlane& control, const Parameters& form, FormJob& job);
// Each word of `data` is a job's id.
absl::Status AddFitData(ControlPlane& control, const Parameters& form, FormJob& job);
// Each word of `books` is `default`, `random`, or the id of a job whose book to use.
absl::Status AddComparedBooks(ControlPlane& control, const Parameters& form, FormJob& job);

}  // namespace sumito
