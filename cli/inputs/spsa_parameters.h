// Lists of parameters for SPSA.
#pragma once

#include <string>
#include <vector>

#include "core/status/status.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

// One to a line, as fishtest writes them (name,start,min,max,c_end,r_end, all integers in play) or
// as OpenBench does (name, int|float, start, min, max, c_end, r_end). Adds what it skipped to
// `notes`.
absl::StatusOr<std::vector<v1::SpsaParameter>> ReadSpsaParameters(const std::string& path,
                                                                  std::vector<std::string>& notes);

}  // namespace sumito
