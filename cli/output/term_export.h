// Named weights, for other programs.
#pragma once

#include <string>

#include "core/status/status.h"

namespace sumito {

// Whether the path ends as JSON or a C++ header does.
bool IsTermExport(const std::string& path);

// Writes the weights file `bytes` to `path`: its terms as JSON or a header if the path says so,
// and otherwise the file itself.
absl::Status WriteWeightsAs(const std::string& path, const std::string& bytes);

}  // namespace sumito
