// The names of the engines and trees that jobs will make. A name belongs to a job from its
// submission until it is done, cancelled or deleted.
#pragma once

#include <string>

#include "coordinator/store/database.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

// Names what a new job will make, after its id if the user did not, and takes those names.
absl::Status ReserveNames(Database& database, v1::JobStatus& job);
// For a job that an older store holds. Of two that want one name, the first keeps it.
void ReserveNamesAgain(Database& database, v1::JobStatus& job);
// Gives its tree, if it has one, the name that it has lost.
void NameTreeAgain(Database& database, v1::JobStatus& job);

// Whether an engine could be registered under this name.
absl::Status CheckNewEngineName(Database& database, const std::string& name);

}  // namespace sumito
