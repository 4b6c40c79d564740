// `jobs explain`.
#pragma once

#include "cli/parsing/shared_options.h"

namespace sumito {

void AddExplainCommand(const Command& jobs, GlobalOptions& global);

}  // namespace sumito
