// Testing that an engine speaks UAI well enough to be run.
#pragma once

#include <string>
#include <vector>

#include "worker/players/player.h"

namespace sumito {

struct CheckResult {
  std::string name;
  bool passed = true;
  // Only a required check fails the engine. The others say which limits it can be run under.
  bool required = true;
  std::string detail;
};

std::vector<CheckResult> CheckEngine(Player& player, const Variant& variant, int64_t timeout_ms);

}  // namespace sumito
