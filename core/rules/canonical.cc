#include "core/rules/canonical.h"

#include "core/random/random.h"

namespace sumito {

Position Canonical(const Rules& rules, const Position& position) {
  Position least = position;
  for (const Symmetry& symmetry : rules.grid().symmetries().subspan(1)) {
    if (Transform(symmetry, position.pieces[0]) > least.pieces[0]) continue;
    const Position image = Transform(symmetry, position);
    if (image.blocked == position.blocked && image.pieces < least.pieces) least = image;
  }
  least.clock = 0;
  least.move_number = 1;
  return least;
}

uint64_t KeyOfCanonical(const Position& canonical) {
  uint64_t key = Mix(canonical.blocked, canonical.seat);
  for (int seat = 0; seat < kMaxSeats; ++seat)
    key = Mix(key + canonical.ejected[seat], canonical.pieces[seat]);
  return key;
}

std::optional<Move> FindMoveTo(const Rules& rules, const Position& position, uint64_t key) {
  for (const Move move : rules.LegalMoves(position)) {
    Position next = position;
    rules.Play(next, move);
    if (CanonicalKey(rules, next) == key) return move;
  }
  return std::nullopt;
}

}  // namespace sumito
