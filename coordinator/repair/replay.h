// Making a job's log whole again.
#pragma once

#include <cstdint>
#include <functional>

#include "coordinator/store/database.h"
#include "sumito/v1/worker.pb.h"

namespace sumito {

// Does what a worker does with a batch.
using PlayBatch = std::function<v1::BatchResult(const v1::Batch&)>;

// In a transaction, which an error must undo. Removes the job's damaged rows. If the job is
// reproducible, plays its lost units again, and checks that they give its digest. If it is not, but
// is unfinished, leaves them to be played when it resumes.
absl::Status MendLog(Database& database, uint64_t job, const PlayBatch& play);

}  // namespace sumito
