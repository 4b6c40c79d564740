// Named weights, for other programs.
#pragma once

#include <string>

#include "core/status/status.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

// Whether the path ends as JSON or a C++ header does.
bool IsTermExport(const std::string& path);

// Writes the weights file `bytes` to `path`: its terms as JSON or a header if the path says so,
// and otherwise the file itself, with the search options of `engine` if they are not the defaults.
absl::Status WriteWeightsAs(const std::string& path, const std::string& bytes,
                            const v1::BuiltInEngine& engine);

}  // namespace sumito
