// Options from a file.
#pragma once

#include <string>
#include <vector>

#include "cli/parsing/command.h"

namespace sumito {

// Replaces "--config FILE" in `arguments` with the file's options for the command that they name.
// Those on the command line win. A line outside any section applies to every command that has it.
// Adds what it skipped to `notes`.
absl::Status ApplyConfigFile(const CLI::App& root, std::vector<std::string>& arguments,
                             std::vector<std::string>& notes);

}  // namespace sumito
