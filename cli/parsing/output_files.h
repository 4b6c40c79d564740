// The checks that every command's output files get before it runs.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "cli/parsing/command.h"

namespace sumito {

// From now on, no output may be a file that this process reads, or part of a data directory's
// store.
void ProtectInputsAndStores();

// Checks each file that the parsed `command` is to write: the values of --out, --pgn, --export,
// --log-engines, --html and --csv. If one is standard output, what the command prints goes to
// standard error instead, unless it was given --json.
absl::Status PrepareOutputFiles(const CLI::App& command);

// Refuses a path whose ending promises something other than `content`, such as games.html for
// games. `endings` are those that suit it; one that promises nothing always does.
absl::Status CheckEnding(const std::string& path, std::string_view content,
                         std::initializer_list<std::string_view> endings);

}  // namespace sumito
