// The trees in a store.
#pragma once

#include "coordinator/jobs/trees/trees.pb.h"
#include "coordinator/store/database.h"

namespace sumito {

// As of each job's last save.
absl::StatusOr<v1::TreeList> ListStoredTrees(Database& database);

}  // namespace sumito
