// git:REPO@REF as an engine.
#pragma once

#include <string>
#include <vector>

#include "cli/inputs/engine_argument.h"
#include "eval/engines/built_in.h"

namespace sumito {

inline bool IsGitEngine(const std::string& base) { return base.starts_with("git:"); }

struct GitAddress {
  std::string repository;
  // Empty is the working tree, or else HEAD. It may be a range, as in GOOD..BAD.
  std::string ref;

  // `base` begins with "git:".
  static GitAddress Parse(const std::string& base);
};

// Uploads the source of each commit. There is one, unless the ref is a range.
absl::StatusOr<std::vector<v1::EngineRequest>> MakeGitRequests(const std::string& base,
                                                               const Settings& overrides,
                                                               const EngineSources& sources);

}  // namespace sumito
