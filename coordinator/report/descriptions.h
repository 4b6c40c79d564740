// Engines, workers and limits as JSON, the same on the command line and over HTTP.
#pragma once

#include "coordinator/report/json.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// "search", "greedy", "random" or "uai".
std::string KindOfEngine(const v1::Engine& engine);
Json DescribeEngine(const v1::NamedEngine& named);
// The model, and the named terms if it has any. Empty if `bytes` are not weights.
Json DescribeWeights(const std::string& bytes);
Json DescribeWorker(const v1::WorkerStatus& worker);
// The job's limit, or its engines' own if none of them plays under that: "nodes=2000", or
// "nodes=100 and depth=4".
std::string DescribeLimitsInUse(const v1::JobSpec& spec);

}  // namespace sumito
