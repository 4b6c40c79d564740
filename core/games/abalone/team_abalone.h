// Abalone for three to six.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/games/abalone/moves.h"
#include "core/games/abalone/terms.h"
#include "core/games/game.h"

namespace sumito {

// The marbles of every colour, and the rules that move them.
template <int Seats>
struct SeatedMarbles {
  static constexpr int kSides = Seats == 4 || Seats == 6 ? Seats / 2 : Seats;

  std::array<Bitboard, Seats> pieces;
  std::array<uint8_t, Seats> ejected;

  static SeatedMarbles Of(const Position& position) {
    SeatedMarbles marbles{};
    std::copy_n(position.pieces.begin(), Seats, marbles.pieces.begin());
    std::copy_n(position.ejected.begin(), Seats, marbles.ejected.begin());
    return marbles;
  }

  Bitboard All() const {
    Bitboard all = 0;
    for (const Bitboard colour : pieces) all |= colour;
    return all;
  }
  Bitboard OfSide(int side) const { return pieces[side] | pieces[side + Seats - kSides]; }
  int EjectedBy(int side) const {
    return ejected[side] + (Seats > kSides ? ejected[side + Seats - kSides] : 0);
  }

  abalone::Marbles ForSeat(int seat) const {
    const Bitboard friends = OfSide(seat % kSides);
    return {pieces[seat], friends, All() ^ friends};
  }

  // The side that has won, or -1.
  int Winner() const {
    for (int side = 0; side < kSides; ++side) {
      if (EjectedBy(side) >= abalone::kEjectionsToWin) return side;
    }
    return -1;
  }

  // Returns whether a marble was ejected, which counts for the owner of the rear marble.
  bool Play(Move move) {
    const abalone::Effect& effect = abalone::kEffects[move];
    for (int seat = 0; seat < Seats; ++seat) {
      const Bitboard moved = pieces[seat] & (effect.group | effect.pushed);
      if (moved == 0) continue;
      if (effect.Ejects() && (moved & Bit(MoveCell(move))) != 0) ++ejected[seat];
      pieces[seat] ^= moved ^ abalone::Advance(moved, abalone::DirectionOf(move));
    }
    return effect.Ejects();
  }
};

// Searched as a game of two: the side at the root against the rest. Two teams take their real
// turns. With more sides this is best-reply search (Schadd and Winands, 2011): between two moves of
// the root's side, only the one opponent with the most harmful move plays, which lets the search
// look past a whole round.
template <int Seats>
struct TeamAbalone : AbaloneTerms {
  using Table = SeatedMarbles<Seats>;
  static constexpr int kSides = Table::kSides;

  struct Node {
    Table table;
    uint8_t seat;  // The seat of the root's side that moves now, or that moved last.
    bool replying;
  };

  static const Rules& GetRules();

  static Node Root(const Position& position) { return {Table::Of(position), position.seat, false}; }

  template <typename Visit>
  [[gnu::always_inline]] static void ForEachMover(const Node& node, Visit&& visit) {
    const bool everyone = node.replying && kSides > 2;
    for (int i = 0; i < (everyone ? kSides - 1 : 1); ++i) {
      abalone::Marbles marbles =
          node.table.ForSeat((node.seat + (node.replying ? i + 1 : 0)) % Seats);
      if (everyone) marbles.own = marbles.friends;
      visit(marbles);
    }
  }

  static Verdict Judge(const Node& node) {
    const int winner = node.table.Winner();
    if (winner < 0) return Verdict::kOngoing;
    return (winner == node.seat % kSides) != node.replying ? Verdict::kWin : Verdict::kLoss;
  }

  static bool IsLegal(const Node& node, Move move) {
    bool legal = false;
    ForEachMover(node,
                 [&](const abalone::Marbles& m) { legal = legal || abalone::IsLegal(m, move); });
    return legal;
  }

  static Node Play(Node node, Move move) {
    node.table.Play(move);
    if (node.replying) node.seat = (node.seat + kSides) % Seats;
    node.replying = !node.replying;
    return node;
  }

  // With two teams a reply's hash is that of the real position, so repetitions are seen at every
  // ply.
  static uint64_t Hash(const Node& node) {
    uint64_t hash = node.seat;
    if (node.replying) hash = kSides == 2 ? (node.seat + 1) % Seats : node.seat + Seats;
    for (int seat = 0; seat < Seats; ++seat) {
      hash = HashPieces(hash + node.table.ejected[seat], node.table.pieces[seat]);
    }
    return hash;
  }

  static View Look(const Node& node) {
    const int side = (node.seat + (IsLooker(node) && node.replying ? 1 : 0)) % kSides;
    const Bitboard own = node.table.OfSide(side);
    int rival = 0;
    for (int i = 1; i < kSides; ++i)
      rival = std::max(rival, node.table.EjectedBy((side + i) % kSides));
    return {own, node.table.All() ^ own, 0, static_cast<uint8_t>(node.table.EjectedBy(side)),
            static_cast<uint8_t>(rival)};
  }
  static bool IsLooker(const Node& node) { return kSides == 2 || !node.replying; }
};

template <>
const Rules& TeamAbalone<3>::GetRules();
template <>
const Rules& TeamAbalone<4>::GetRules();
template <>
const Rules& TeamAbalone<5>::GetRules();
template <>
const Rules& TeamAbalone<6>::GetRules();

}  // namespace sumito
