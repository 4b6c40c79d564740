// Mending a damaged store.
#pragma once

#include <string>
#include <vector>

#include "coordinator/repair/damage.h"
#include "coordinator/repair/replay.h"

namespace sumito {

struct RepairReport {
  // What was found at first, and is no longer there.
  std::vector<Damage> repaired;
  // Engines, tokens and settings that could not be made again, and were removed so that the others
  // can be read.
  std::vector<std::string> dropped;
  // Why the rest could not be repaired.
  std::vector<std::string> notes;
  std::vector<Damage> remaining;
};

// For the store's one writer, with no job running. Each repair is a transaction of its own, and one
// that fails changes nothing.
RepairReport RepairStore(Database& database, const PlayBatch& play);

}  // namespace sumito
