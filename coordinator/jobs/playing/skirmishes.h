// Openings for pairs in the cloning games: a few stones of each side, already in contact.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "core/rules/rules.h"

namespace sumito {

// The game's candidate with this number, if that gives one: two or three stones for the mover and
// three or four for the other side, within four rows and four columns.
std::optional<Position> MakeSkirmish(const Rules& rules, uint32_t number);

// A bit for each candidate, set if a search found it level and no earlier one is its mirror image.
// tests/tools/choose_skirmishes.cc writes these. Stored jobs depend on them and on the candidates,
// so neither may change. Empty for a game with none.
std::string_view ShippedSkirmishes(const Rules& rules);

// A game's level skirmishes, in an order that the seed gives.
class Skirmishes {
 public:
  Skirmishes(const Rules& rules, uint64_t seed);

  uint64_t size() const { return numbers_->size(); }
  Position At(uint64_t index) const;

 private:
  const Rules* rules_;
  const std::vector<uint32_t>* numbers_;
  uint64_t first_;
  uint64_t stride_;
};

}  // namespace sumito
