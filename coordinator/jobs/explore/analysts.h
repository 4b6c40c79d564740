// The engines that have analysed a tree. They are its job's engines, each at its own limit.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>

#include "core/status/status.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

// The number that the engine of `asked`, at its limit, has in `tree`. A new one is added.
absl::StatusOr<uint32_t> FindOrAddAnalyst(v1::JobSpec& tree, const v1::JobSpec& asked);

// Those whose scores a run replaces: in a focused run, all who came before its own analyst, except
// the same engine with a larger limit.
std::bitset<256> OutdatedAnalysts(const v1::JobSpec& tree, const v1::ExploreSpec& run);

// As "default,nodes=5000".
std::string DescribeAnalyst(const v1::JobSpec& tree, uint32_t analyst);

}  // namespace sumito
