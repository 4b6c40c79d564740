// Jobs as version 1 of the store, and a coordinator of that version, give them.
#pragma once

#include "sumito/v1/job.pb.h"

namespace sumito {

// Does nothing to a later job. Otherwise fills in the defaults that it ran with, and makes a typed
// result of its JSON report.
void UpgradeJob(v1::JobStatus& job);

}  // namespace sumito
