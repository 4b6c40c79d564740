// Abalone for two.
#pragma once

#include <cstdint>

#include "core/games/abalone/moves.h"
#include "core/games/abalone/terms.h"
#include "core/games/game.h"

namespace sumito {

struct Abalone : AbaloneTerms {
  struct Node {
    Bitboard own;
    Bitboard other;
    uint8_t own_ejected;
    uint8_t other_ejected;
    uint8_t seat;
  };

  static const Rules& GetRules();

  static Node Root(const Position& position) {
    const uint8_t seat = position.seat;
    return {position.pieces[seat], position.pieces[seat ^ 1], position.ejected[seat],
            position.ejected[seat ^ 1], seat};
  }

  // Calls `visit` with the marbles of each player whose moves are tried at this node.
  template <typename Visit>
  [[gnu::always_inline]] static void ForEachMover(const Node& node, Visit&& visit) {
    visit(abalone::Marbles{node.own, node.own, node.other});
  }

  static Verdict Judge(const Node& node) {
    if (node.other_ejected >= abalone::kEjectionsToWin) return Verdict::kLoss;
    if (node.own_ejected >= abalone::kEjectionsToWin) return Verdict::kWin;
    return abalone::HasMove({node.own, node.own, node.other}) ? Verdict::kOngoing : Verdict::kLoss;
  }

  static bool IsLegal(const Node& node, Move move) {
    return abalone::IsLegal({node.own, node.own, node.other}, move);
  }

  static Node Play(const Node& node, Move move) {
    const abalone::Effect& e = abalone::kEffects[move];
    return {node.other ^ e.pushed ^ e.pushed_after, node.own ^ e.group ^ e.group_after,
            node.other_ejected, static_cast<uint8_t>(node.own_ejected + (e.Ejects() ? 1 : 0)),
            static_cast<uint8_t>(node.seat ^ 1)};
  }

  // Within one game the marbles imply the ejection counts.
  static uint64_t Hash(const Node& node) {
    return HashPieces(node.own | Bitboard{node.seat} << 63, node.other);
  }

  static View Look(const Node& node) {
    return {node.own, node.other, 0, node.own_ejected, node.other_ejected};
  }
  static bool IsLooker(const Node& /*node*/) { return true; }
};

}  // namespace sumito
