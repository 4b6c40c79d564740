// Which players can be rated against each other.
#pragma once

#include <cstdint>
#include <vector>

#include "coordinator/stats/ratings.h"

namespace sumito {

// The strongly connected components of "has scored against". Ratings are finite within one.
struct Cliques {
  std::vector<uint32_t> of_player;
  std::vector<uint32_t> sizes;
};

Cliques FindCliques(const ResultTable& table);

}  // namespace sumito
