// An engine as it is written on the command line: a name, a file or a commit, and overrides after
// commas.
#pragma once

#include <functional>
#include <string>
#include <vector>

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

// The same, except that git:REPO@A..B gives an engine for each commit.
absl::StatusOr<std::vector<v1::EngineRequest>> ParseEngineArguments(const std::string& text,
                                                                    const EngineSources& sources);

// What may be a registered name in `text`, or nothing.
std::string NameInEngineArgument(const std::string& text);

// For a name or a path and its overrides.
absl::StatusOr<v1::EngineRequest> MakeEngineRequest(
    const std::string& base, const google::protobuf::RepeatedPtrField<v1::Setting>& overrides,
    const EngineSources& sources);

}  // namespace sumito
