// Engines and workers as JSON, the same on the command line and over HTTP.
#pragma once

#include "coordinator/report/json.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

Json DescribeEngine(const v1::NamedEngine& named);
// The model, and the named terms if it has any. Empty if `bytes` are not weights.
Json DescribeWeights(const std::string& bytes);
Json DescribeWorker(const v1::WorkerStatus& worker);

}  // namespace sumito
