// The numbers of a policy, which tells a search in what order to try moves.
//
// Each window of the `patterns` model gives a value to each of its cells, and a cell's value is the
// sum over its windows. A move scores a bias, and the values of the cells that the mover gains or
// gives up by it. Those scores are logits of the move being the best.
#pragma once

#include <concepts>
#include <cstddef>

#include "core/games/abalone/abalone.h"
#include "core/games/cloning/cloning.h"

namespace sumito {

// A policy is signed bytes: this many for each entry of the windows' tables, and then the biases.
inline constexpr size_t kPolicyCells = 9;
inline constexpr size_t kPolicyBiases = size_t{kMoveRows} * kCells;
// What a logit of 1 is in those bytes.
inline constexpr int kPolicyUnit = 16;

template <typename G>
concept CanHavePolicy =
    std::same_as<G, Abalone> || std::derived_from<G, Cloning<typename G::Geometry>>;

// Abalone has a bias for each move. A cloning game has one for jumps and one for clones, which
// change as the board fills.
template <CanHavePolicy G>
constexpr size_t PolicyBiasOf(const View& view, Move move) {
  if constexpr (HasPushes<G>) {
    return move;
  } else {
    return (MoveRow(move) == kCloneRow ? kLastPhase : 0) + G::Phase(view) / 2;
  }
}

// A blocked cell cannot be converted and seals its neighbours, so it reads as the mover's.
constexpr View PolicyView(const View& view) { return {view.own | view.blocked, view.other}; }

}  // namespace sumito
