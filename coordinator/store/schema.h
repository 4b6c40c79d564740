// The store's tables, and its versions. docs/store.md describes them.
#pragma once

#include <cstdint>

#include "coordinator/store/database.h"

namespace sumito {

inline constexpr uint64_t kStoreVersion = 3;

// 0 if there are no tables yet. Refuses a store that this Sumito must not touch.
absl::StatusOr<uint64_t> ReadStoreVersion(Database& database);

// Creates the tables and the checksums that a store of `version` lacks, in the caller's
// transaction.
void UpgradeTables(Database& database, uint64_t version);

// Lets this connection read a store of `version` as if it were upgraded, without changing it.
void AddTemporaryTables(Database& database, uint64_t version);

}  // namespace sumito
