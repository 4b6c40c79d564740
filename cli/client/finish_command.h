// --on-finish: a command of the user's, run on this machine when a job has ended.
#pragma once

#include <string>

#include "sumito/v1/job.pb.h"

namespace sumito {

// The shell gets `command` alone. The job comes as JSON on its input and as variables, so that no
// name or note is ever read as code. Its output goes to standard error, and its failure is noted.
void RunFinishCommand(const std::string& command, const v1::JobStatus& job, int exit_status);

}  // namespace sumito
