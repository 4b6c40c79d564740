// One engine as one file, with everything that it needs. docs/formats.md has the layout.
#pragma once

#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "core/status/status.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// `fetch` gets a file by its hash.
absl::Status WriteEngineFile(
    const std::string& path, const v1::NamedEngine& named,
    absl::FunctionRef<absl::StatusOr<std::string>(const std::string& sha256)> fetch);

// Gives `take` each of the engine's files once it has been checked. A later one may yet be refused.
absl::StatusOr<v1::NamedEngine> ReadEngineFile(
    const std::string& path, absl::FunctionRef<absl::Status(std::string_view bytes)> take);

}  // namespace sumito
