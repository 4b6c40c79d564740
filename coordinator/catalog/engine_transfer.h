// Registering an engine that comes from another store, and removing one.
#pragma once

#include <string>

#include "coordinator/catalog/uploads.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// Refuses an engine that this Sumito could not have registered, or that is not what its identity
// says. Returns it without what had a meaning only in the other store. It only reads.
absl::StatusOr<v1::NamedEngine> AdmitForeignEngine(Database& database, const Uploads& uploads,
                                                   v1::NamedEngine named);

// For one that has been admitted, in a transaction. The same engine under the same name again is no
// error.
absl::StatusOr<v1::NamedEngine> RegisterForeignEngine(Database& database, const Uploads& uploads,
                                                      const v1::NamedEngine& named);

// In a transaction, with the files that only it needed. A finished job has its own copy of each of
// its engines, and so does not keep one from being removed.
absl::StatusOr<v1::NamedEngine> UnregisterEngine(Database& database, const std::string& name);

}  // namespace sumito
