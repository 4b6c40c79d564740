// Jobs in the store, whichever version wrote them.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "coordinator/catalog/jobs/store_inputs.h"
#include "coordinator/catalog/jobs/unit_ledger.h"
#include "coordinator/store/job_table.h"

namespace sumito {

absl::StatusOr<StoredJob> LoadJob(Database& database, uint64_t id);

// Brings an older store up to date, in one transaction, and has the connection keep checksums.
// Every writer calls it first.
absl::Status UpgradeStore(Database& database);

// Starts the job's logic from its checkpoint, folds the rest of its log, and notes its steps. This
// is slow; it gives up once `cancelled` is set.
absl::StatusOr<std::unique_ptr<UnitLedger>> RebuildJob(Database& database, const v1::JobStatus& job,
                                                       JobInputs& inputs,
                                                       const std::atomic<bool>& cancelled);

// Brings the status up to date with the logic.
void DescribeWith(const Job& logic, v1::JobStatus& status);

// The job as it stands in the store, for when no coordinator is running it. Unless it was stopped
// in good order its row may be a moment old, and then its counts are worked out from the log.
absl::StatusOr<v1::JobStatus> ReadJob(Database& database, uint64_t id);

}  // namespace sumito
