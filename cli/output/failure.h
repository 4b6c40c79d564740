// How a command that failed says so.
#pragma once

#include <cstdint>

#include "cli/parsing/command.h"

namespace sumito {

ExitStatus ExitStatusOf(const CommandResult& result);

// Marks a failure as that of a job.
absl::Status WithJob(uint64_t job, absl::Status failure);

// To standard error. With `json`, standard output gets an object too, unless it has one already:
// `error`, the exit `status` and any `job`.
void PrintFailure(const absl::Status& failure, bool json);

}  // namespace sumito
