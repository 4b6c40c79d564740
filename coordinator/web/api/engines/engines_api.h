// Registered engines. Each call is inside one read.
#pragma once

#include "coordinator/report/json.h"
#include "coordinator/store/database.h"
#include "coordinator/web/api/parameters.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// Filtered, and newest first unless sorted.
absl::StatusOr<Json> ListEnginePage(Database& database, const Parameters& parameters);
// With its other names, its ancestors and children, its named weights, its data and its builds.
absl::StatusOr<Json> ShowEngine(Database& database, const Parameters& parameters);
// Those of a job's engines that are built from source, with their builds.
absl::StatusOr<Json> ShowBuilds(Database& database, uint64_t job);

// A stray space or capital is passed over. An error suggests similar names.
absl::StatusOr<v1::NamedEngine> FindEngineLoosely(Database& database, const std::string& name);

}  // namespace sumito
