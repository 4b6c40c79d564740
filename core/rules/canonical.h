// One representative for all the positions that a symmetry of the board makes alike.
#pragma once

#include <cstdint>
#include <optional>

#include "core/rules/rules.h"

namespace sumito {

// The least image under the symmetries that keep the blocked cells, with its move counters reset.
Position Canonical(const Rules& rules, const Position& position);

// A hash of a canonical position's board, mover and ejection counts. Stored trees hold these.
uint64_t KeyOfCanonical(const Position& canonical);

inline uint64_t CanonicalKey(const Rules& rules, const Position& position) {
  return KeyOfCanonical(Canonical(rules, position));
}

// The first legal move that leads to a position with this key.
std::optional<Move> FindMoveTo(const Rules& rules, const Position& position, uint64_t key);

}  // namespace sumito
