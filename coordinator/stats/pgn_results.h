// Results from anyone's PGN files, for rating.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "coordinator/stats/pools.h"

namespace sumito {

enum class FirstPlayer : uint8_t { kUnknown, kBlack, kWhite };

struct PgnResults {
  Pools pools;
  // Which reading of "1-0" was used, and what was left out or looked wrong.
  std::vector<std::string> notes;
  // The notes that could mean that every result is backwards.
  std::vector<std::string> warnings;
};

// "1-0" is a win for the first player. A Winner tag is trusted. Without one, the first player is
// Black in a record of one of Sumito's games and White in any other, unless `first_player` says.
// With `pool`, time controls and rule options are ignored.
absl::StatusOr<PgnResults> ReadPgnResults(std::span<const std::string> paths,
                                          FirstPlayer first_player, bool pool);

}  // namespace sumito
