// Running the user's own git, with the user's settings and credentials.
#pragma once

#include <string>
#include <vector>

#include "core/status/status.h"

namespace sumito {

// Returns what it printed. An error is the last thing that git said.
absl::StatusOr<std::string> RunGit(std::vector<std::string> arguments,
                                   std::vector<std::string> environment = {});

// `text` without the user names and passwords of any http or https address in it.
std::string WithoutCredentials(std::string text);

}  // namespace sumito
