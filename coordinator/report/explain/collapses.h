// The positions in which a loser's own score first fell for good.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "coordinator/report/explain/seen_game.h"

namespace sumito {

class Collapses {
 public:
  // Keeps the `most` steepest.
  Collapses(const Rules& rules, size_t most) : rules_(&rules), most_(most) {}

  // For a side that lost the game.
  void Add(const SeenGame& game, int side, const std::string& engine);
  void Report(v1::Explanation& out) const;

 private:
  const Rules* rules_;
  size_t most_;
  uint64_t count_ = 0;
  // By the fall, negated, and the game.
  std::multimap<std::pair<double, uint64_t>, v1::Explanation::Collapse> steepest_;
  absl::flat_hash_set<std::string> boards_;  // Theirs.
};

}  // namespace sumito
