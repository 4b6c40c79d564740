// Finding the files that an external engine needs.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "eval/engines/built_in.h"

namespace sumito {

// Each file's path inside the engine's folder, and its bytes. The executable is first.
using EngineSnapshot = std::vector<std::pair<std::string, std::string>>;

// Says on standard error which files it took without being told to.
absl::StatusOr<EngineSnapshot> SnapshotEngine(const std::string& path, std::string executable,
                                              const Settings& overrides);

}  // namespace sumito
