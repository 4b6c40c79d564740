// The commands that free space and move engines, and what `jobs list` says of space.
#pragma once

#include <string>
#include <vector>

#include "cli/client/session.h"
#include "cli/parsing/shared_options.h"
#include "coordinator/report/json_text.h"

namespace sumito {

void AddPruneCommand(const Command& root, GlobalOptions& global);
// export, import and remove.
void AddEngineFileCommands(const Command& engine, GlobalOptions& global);

// For each job, the keys `bytes` and `pruned`. They are null if the coordinator is too old to say.
absl::StatusOr<std::vector<Json>> DescribeSizes(Session& session, const v1::JobList& list);
// One of those, for people.
std::string FormatSize(const Json& size);

}  // namespace sumito
