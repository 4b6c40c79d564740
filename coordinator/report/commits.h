// Where an engine comes from, as JSON and as text.
#pragma once

#include <string>

#include "coordinator/report/json.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

Json DescribeCommit(const v1::Commit& commit);
// "commit 0123456789ab of 2026-01-31: Its subject".
std::string FormatCommit(const v1::Commit& commit);

// Adds whichever it has of a family, aliases, a commit, a recipe and builds.
void DescribeOrigin(const v1::NamedEngine& named, Json& json);

}  // namespace sumito
