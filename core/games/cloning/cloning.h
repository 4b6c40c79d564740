// Ataxx and its relatives: one implementation over a geometry.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/games/cloning/geometry.h"
#include "core/games/cloning/tactics.h"
#include "core/games/cloning/terms.h"
#include "core/games/game.h"

namespace sumito {

// A move's cell is its target. Its row is the source of a jump, or this for a clone.
inline constexpr int kCloneRow = 64;

// The halfmove clock at which a game is drawn.
inline constexpr uint32_t kClockLimit = 100;

template <typename GeometryType>
struct Cloning : CloningTerms<GeometryType>, CloningTactics<GeometryType> {
  using Geometry = GeometryType;
  using Board = typename Geometry::Board;

  static constexpr bool kEjects = false;
  // The clock ends a game in which nothing is cloned.
  static constexpr bool kCanRepeat = false;
  static constexpr int kWindows = Board::kHexagonal ? 37 : (Board::kSize - 2) * (Board::kSize - 2);
  static constexpr auto kNear = StepTable<Board>(Board::kNeighbours);
  static constexpr auto kFar = StepTable<Board>(Geometry::kJumps);

  struct Node {
    Bitboard own;
    Bitboard other;
    Bitboard empty;
    uint32_t clock;
    BlockedRule blocked_rule;
  };

  static const Rules& GetRules();

  static Node Root(const Position& position) {
    const Bitboard own = position.pieces[position.seat];
    const Bitboard other = position.pieces[position.seat ^ 1];
    return {own, other, kAllCells<Board> & ~(own | other | position.blocked), position.clock,
            position.blocked_rule};
  }

  static bool CanMove(Bitboard stones, Bitboard empty) {
    return (Grow<Board>(stones) & empty) != 0 || (Reach<Geometry>(stones) & empty) != 0;
  }

  static Verdict Judge(const Node& node) {
    const auto by_count = [&](int bonus) {
      return VerdictOfLead(Count(node.own) - Count(node.other) - bonus);
    };
    if (node.other == 0) return by_count(0);
    if (!CanMove(node.own, node.empty)) [[unlikely]] {
      if (node.own == 0 || !CanMove(node.other, node.empty)) return by_count(0);
      if (node.blocked_rule == BlockedRule::kStop) return by_count(0);
      if (node.blocked_rule == BlockedRule::kFill) return by_count(Count(node.empty));
    }
    return node.clock >= kClockLimit ? Verdict::kDraw : Verdict::kOngoing;
  }

  // The moves of a node whose game is not over.
  static void Generate(const Node& node, MoveList& moves) {
    moves.AddRow(kCloneRow, Grow<Board>(node.own) & node.empty);
    for (const int source : Cells(node.own)) moves.AddRow(source, kFar[source] & node.empty);
    if (moves.empty()) moves.Add(kPass);
  }

  static bool IsLegal(const Node& node, Move move) {
    const int row = MoveRow(move);
    const int target = MoveCell(move);
    if (row > kCloneRow) return move == kPass && !CanMove(node.own, node.empty);
    const Bitboard sources = row == kCloneRow ? kNear[target] : kFar[target] & Bit(row);
    return (node.empty & Bit(target)) != 0 && (node.own & sources) != 0;
  }

  static Node Play(const Node& node, Move move) {
    if (move == kPass) [[unlikely]] {
      return {node.other, node.own, node.empty, node.clock + 1, node.blocked_rule};
    }
    const bool jump = MoveRow(move) != kCloneRow;
    const Bitboard moved = Bit(MoveCell(move)) | Bitboard{jump} << (MoveRow(move) & 63);
    const Bitboard converted = kNear[MoveCell(move)] & node.other;
    return {node.other ^ converted, node.own ^ moved ^ converted, node.empty ^ moved,
            (node.clock + 1) * jump, node.blocked_rule};
  }

  static uint64_t Hash(const Node& node) { return HashPieces(node.own, node.other); }

  static View Look(const Node& node) {
    return {node.own, node.other, kAllCells<Board> ^ node.own ^ node.other ^ node.empty};
  }
  static bool IsLooker(const Node& /*node*/) { return true; }
  static int MaterialScore(const View& view) { return 100 * (Count(view.own) - Count(view.other)); }

  static PatternShapes Shapes() {
    if (Board::kHexagonal) return HexagonFlowers();
    std::vector<Point> square(Board::kNeighbours.begin(), Board::kNeighbours.end());
    square.push_back({0, 0});
    return {.windows = Placements<Board>({square}),
            .parts = Placements<Board>({{{0, 0}, {0, 1}, {1, 0}, {1, 1}}})};
  }
};

using Ataxx = Cloning<AtaxxGeometry<7>>;
using Ataxx8 = Cloning<AtaxxGeometry<8>>;
using Dominate = Cloning<DominateGeometry>;
using Hexxagon = Cloning<HexxagonGeometry>;

template <>
const Rules& Ataxx::GetRules();
template <>
const Rules& Ataxx8::GetRules();
template <>
const Rules& Dominate::GetRules();
template <>
const Rules& Hexxagon::GetRules();

}  // namespace sumito
