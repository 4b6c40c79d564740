// How to build a source, from what is in it and from what the user says.
#pragma once

#include <cstdint>
#include <string_view>

#include "cli/inputs/git/repository.h"
#include "eval/engines/built_in.h"

namespace sumito {

// Takes build, binary, file, bench and build-timeout out of `overrides`, and fills in all of a
// Source but its parts. `message` is that of the commit, if the files are exactly its own.
absl::StatusOr<v1::Source> MakeRecipe(const SourceFiles& files, std::string_view message,
                                      Settings& overrides);

// The N of the last "Bench: N" in a commit's message, or 0.
uint64_t BenchInMessage(std::string_view message);

}  // namespace sumito
