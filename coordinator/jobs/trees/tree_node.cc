#include "coordinator/jobs/trees/tree_node.h"

#include <algorithm>

#include "core/games/cloning/cloning.h"
#include "core/rules/canonical.h"

namespace sumito {

bool Proof::HoldsAt(const Rules& rules, uint32_t clock) const {
  // A clock only ever draws, and a game that can repeat has none.
  return exists() && (value == 0 || rules.info().can_repeat || clock + clock_plies <= kClockLimit);
}

Position TreeNode::ToPosition(const Position& root) const {
  return {.pieces = {black, white},
          .blocked = root.blocked,
          .ejected = {ejected[0], ejected[1]},
          .seat = seat,
          .blocked_rule = root.blocked_rule};
}

void PlayedMove::Add(const PlayedMove& other) {
  games += other.games;
  wins += other.wins;
  draws += other.draws;
  losses += other.losses;
}

MoveNamer::MoveNamer(const Rules& rules, const Position& position) {
  const Position canonical = Canonical(rules, position);
  key_ = KeyOfCanonical(canonical);
  symmetry_ = &*std::ranges::find_if(rules.grid().symmetries(), [&](const Symmetry& symmetry) {
    return Transform(symmetry, position.pieces[0]) == canonical.pieces[0] &&
           Transform(symmetry, position.pieces[1]) == canonical.pieces[1] &&
           Transform(symmetry, position.blocked) == canonical.blocked;
  });
}

uint64_t MoveNamer::NameOfMoveTo(const Position& child) const {
  return KeyOfCanonical(Transform(*symmetry_, child));
}

}  // namespace sumito
