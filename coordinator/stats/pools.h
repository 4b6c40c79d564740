// Games sorted into pools that can be rated together.
#pragma once

#include <map>
#include <string>

#include "coordinator/stats/ratings.h"

namespace sumito {

// By a description of the rules and the limit.
using Pools = std::map<std::string, ResultTable>;

}  // namespace sumito
