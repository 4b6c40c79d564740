// Keeps a command from writing over a file that it reads.
#pragma once

#include <functional>
#include <string>

#include "core/status/status.h"

namespace sumito {

// Turns the guard on for this process. `check_output` may forbid other places too.
void StartOverwriteGuard(std::function<absl::Status(const std::string& path)> check_output);

// Whichever comes second fails if both name one regular file, by whatever path. ByteStream and
// ReadBytes() declare what they open, and CheckWritable() what it is asked about. Thread-safe.
absl::Status DeclareInput(const std::string& path);
absl::Status DeclareOutput(const std::string& path);

}  // namespace sumito
