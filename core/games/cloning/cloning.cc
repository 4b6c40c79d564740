#include "core/games/cloning/cloning.h"

#include <bit>
#include <cstdlib>

#include "core/games/cloning/layouts.h"
#include "core/games/cloning/text.h"

namespace sumito {
namespace {

template <typename G>
class CloningRules final : public CloningText {
 public:
  CloningRules(std::string_view name, std::string_view summary, std::span<const Layout> layouts)
      : CloningText({.name = name,
                     .summary = summary,
                     .layouts = layouts,
                     .can_repeat = G::kCanRepeat,
                     .has_blocked_rule = true,
                     .training = {.ends_with_network = !Board::kHexagonal}},
                    Grid::Of<Board>()) {}

  Winners Judge(const Position& position) const override {
    return WinnersAt(G::Root(position), position.seat);
  }

  MoveList LegalMoves(const Position& position) const override {
    MoveList moves;
    if (Judge(position) == 0) G::Generate(G::Root(position), moves);
    return moves;
  }

  bool IsLegal(const Position& position, Move move) const override {
    return G::IsLegal(G::Root(position), move);
  }

  void Play(Position& position, Move move) const override {
    Advance(position, G::Play(G::Root(position), move), 1);
  }

  Winners PlayAndJudge(Position& position, Move move) const override {
    const typename G::Node next = G::Play(G::Root(position), move);
    Advance(position, next, 1);
    return WinnersAt(next, position.seat);
  }

  [[gnu::flatten]] size_t PlayLine(Position& position, std::span<const Move> moves) const override {
    typename G::Node node = G::Root(position);
    size_t played = 0;
    for (const Move move : moves) {
      // A side that has any other move is not stuck.
      const bool over = move == kPass ? G::Judge(node) != Verdict::kOngoing : IsCutShort(node);
      if (over || !G::IsLegal(node, move)) break;
      node = G::Play(node, move);
      ++played;
    }
    Advance(position, node, static_cast<uint32_t>(played));
    return played;
  }

  std::vector<MoveStep> StepsOf(const Position& before, Move move) const override {
    if (move == kPass) return {};
    const Point to = grid().PointOf(MoveCell(move));
    if (MoveRow(move) == kCloneRow) return {{"clone", before.seat, to, to}};
    return {{"jump", before.seat, grid().PointOf(MoveRow(move)), to}};
  }

  uint64_t Hash(const Position& position) const override {
    return HashPieces(G::Hash(G::Root(position)) + position.seat, position.blocked);
  }

  View Look(const Position& position) const override { return G::Look(G::Root(position)); }

  int Material(const Position& position, int side) const override {
    return Count(position.pieces[side]);
  }

  Move GreedyMove(const Position& position) const override {
    const typename G::Node node = G::Root(position);
    Bitboard best = Reach<typename G::Geometry>(node.own) & node.empty;
    if (best == 0) return kPass;
    // The stone count gains two for each conversion and one for a clone: compare digit by digit.
    const auto prefer = [&](Bitboard cells) { best = (best & cells) != 0 ? best & cells : best; };
    const NeighbourCounts captures = CountNeighbours<Board>(node.other);
#pragma GCC unroll 4
    for (int digit = 3; digit >= 0; --digit) prefer(captures.digits[digit]);
    const Bitboard clones = Grow<Board>(node.own);
    prefer(clones);
    const int turn = static_cast<int>(G::Hash(node) & 63);
    const auto pick = [&](Bitboard cells) { return (First(std::rotr(cells, turn)) + turn) & 63; };
    const int target = pick(best);
    // No branch: whether it clones cannot be predicted.
    const int jumps = -static_cast<int>((best & clones) == 0);
    const int source = pick((G::kFar[target] & node.own) | (best & clones));
    return MakeMove((source & jumps) | (kCloneRow & ~jumps), target);
  }

  // The stones are level, and the mover can convert no more than one.
  bool LooksLevel(const Position& start, const Position& position) const override {
    const auto lead = [&](const Position& p) { return Material(p, 0) - Material(p, 1); };
    const typename G::Node node = G::Root(position);
    const Bitboard targets = Reach<typename G::Geometry>(node.own) & node.empty;
    const NeighbourCounts captures = CountNeighbours<Board>(node.other);
    const int own_lead = (lead(position) - lead(start)) * (position.seat == 0 ? 1 : -1);
    const int expected = (targets & captures.AtLeast(1)) != 0 ? -1 : 0;
    return (targets & captures.AtLeast(2)) == 0 && own_lead <= expected && own_lead >= expected - 1;
  }

 private:
  using Board = typename G::Board;

  // Whether the game is over even if the mover has a move.
  static bool IsCutShort(const typename G::Node& node) {
    return node.other == 0 || node.clock >= kClockLimit;
  }

  [[gnu::flatten]] static Winners WinnersAt(const typename G::Node& node, int seat) {
    // Judge() first asks whether there is a clone, which in a game's line cannot be predicted.
    if ((Reach<typename G::Geometry>(node.own) & node.empty) != 0 && !IsCutShort(node)) return 0;
    const Verdict verdict = G::Judge(node);
    if (verdict == Verdict::kOngoing) return 0;
    if (verdict == Verdict::kDraw) return AllSides(2);
    return 1 << (seat ^ (verdict == Verdict::kLoss ? 1 : 0));
  }

  // To `node`, which is `plies` later.
  static void Advance(Position& position, const typename G::Node& node, uint32_t plies) {
    const uint32_t turns = position.seat + plies;
    position.move_number += turns / 2;
    position.seat = turns % 2;
    position.pieces[turns % 2] = node.own;
    position.pieces[1 - turns % 2] = node.other;
    position.clock = node.clock;
  }

  Bitboard Neighbours(int cell) const override { return G::kNear[cell]; }
};

}  // namespace

template <>
const Rules& Ataxx::GetRules() {
  static const CloningRules<Ataxx> kRules("ataxx", "Ataxx on 7x7", kAtaxxLayouts);
  return kRules;
}

template <>
const Rules& Ataxx8::GetRules() {
  static const CloningRules<Ataxx8> kRules("ataxx8", "Ataxx on 8x8", kEightByEightLayouts);
  return kRules;
}

template <>
const Rules& Dominate::GetRules() {
  static const CloningRules<Dominate> kRules("dominate", "8x8, with straight jumps only",
                                             kEightByEightLayouts);
  return kRules;
}

template <>
const Rules& Hexxagon::GetRules() {
  static const CloningRules<Hexxagon> kRules("hexxagon", "Ataxx on a hexagon of 61 cells",
                                             kHexxagonLayouts);
  return kRules;
}

}  // namespace sumito
