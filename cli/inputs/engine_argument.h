// An engine as it is written on the command line: a name or a file, and overrides after commas.
#pragma once

#include <functional>
#include <string>

#include "core/status/status.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

struct EngineSources {
  // Takes a file's bytes and returns their hash.
  std::function<absl::StatusOr<std::string>(std::string_view bytes)> upload;
  // A registered name wins over a file of the same name in the working directory or on PATH.
  std::function<bool(const std::string& name)> is_registered;
};

// Uploads the weights, or the executable and the files that it needs, which are those named by
// `file=`, those named by its arguments and options, and those beside it that it mentions
// or imports.
absl::StatusOr<v1::EngineRequest> ParseEngineArgument(const std::string& text,
                                                      const EngineSources& sources);

// The same, for a name or a path and its overrides.
absl::StatusOr<v1::EngineRequest> MakeEngineRequest(
    const std::string& base, const google::protobuf::RepeatedPtrField<v1::Setting>& overrides,
    const EngineSources& sources);

}  // namespace sumito
