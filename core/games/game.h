// What search, perft and evaluation ask of a game at compile time.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/rules/rules.h"

namespace sumito {

// The most terms that a game may offer the `features` model.
inline constexpr int kMaxTerms = 64;
// Terms are counts in this many parts, so that they can fade in and out with the phase.
inline constexpr int kTermUnit = 64;
// A phase runs from 0 at the start of a game to this at its end.
inline constexpr int kLastPhase = 64;

// Groups of cells for the `patterns` model, each listed with all its images under symmetry.
struct PatternShapes {
  // Each has a table of weights. At most nine cells.
  std::vector<Bitboard> windows;
  // Smaller groups inside windows. They have weights only while fitting, where they let rare
  // patterns learn from common ones.
  std::vector<Bitboard> parts;
};

// A Node is the least that a search must copy for each move, seen by the side to move there.
template <typename G>
concept Game = requires(const typename G::Node& node, const Position& position, const View& view,
                        Move move, int32_t* terms) {
  { G::GetRules() } -> std::same_as<const Rules&>;
  { G::Board::kHexagonal } -> std::convertible_to<bool>;
  { G::kWindows } -> std::convertible_to<int>;

  { G::Root(position) } -> std::same_as<typename G::Node>;
  { G::Judge(node) } -> std::same_as<Verdict>;
  { G::IsLegal(node, move) } -> std::same_as<bool>;
  { G::Play(node, move) } -> std::same_as<typename G::Node>;
  { G::Hash(node) } -> std::same_as<uint64_t>;

  // Evaluation is of Look(node), and counts against the mover where IsLooker(node) is false.
  { G::Look(node) } -> std::same_as<View>;
  { G::IsLooker(node) } -> std::same_as<bool>;
  { G::MaterialScore(view) } -> std::same_as<int>;
  { G::Phase(view) } -> std::same_as<int>;
  { G::TermNames() } -> std::same_as<std::vector<std::string>>;
  { G::Terms(view, terms) };
  { G::Shapes() } -> std::same_as<PatternShapes>;
};

// A game may have GameInfo::can_repeat. The search then scores repetitions and the ply limit.
template <typename G>
concept CanRepeat = G::kCanRepeat;

// A game may have pushes, some of which eject. The search never prunes a push, and plays out an
// exchange of them past its horizon, with the moves that the game's ScorePushes() gives.
template <typename G>
concept HasPushes = requires(Move move) {
  { G::Pushes(move) } -> std::same_as<bool>;
  { G::Ejects(move) } -> std::same_as<bool>;
};

// A game may give the `nnue` model inputs besides the board. Each is a number below its size.
template <typename G>
concept HasTactics = requires(const View& view) {
  { G::Tactics(view) } -> std::same_as<std::array<int, G::kTacticSizes.size()>>;
};

// Mixes two words with one wide multiplication.
constexpr uint64_t FoldedProduct(uint64_t a, uint64_t b) {
  __extension__ using Wide = unsigned __int128;
  const Wide product = static_cast<Wide>(a) * b;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

constexpr uint64_t HashPieces(uint64_t own, uint64_t other) {
  return FoldedProduct(FoldedProduct(own ^ 0x243f6a8885a308d3, 0x9e3779b97f4a7c15) ^ other,
                       0xd1342543de82ef95);
}

// Every placement on the board of each shape in `shapes`, a shape being steps from any cell.
template <typename Board>
std::vector<Bitboard> Placements(const std::vector<std::vector<Point>>& shapes) {
  std::vector<Bitboard> placements;
  for (const std::vector<Point>& shape : shapes) {
    ForEachPoint<Board>([&](Point origin) {
      Bitboard cells = 0;
      for (const Point step : shape) {
        if (!Board::Contains(origin + step)) return;
        cells |= Bit(Board::Cell(origin + step));
      }
      placements.push_back(cells);
    });
  }
  return placements;
}

// On the hexagon: each cell with its six neighbours, and the triangles of three cells.
inline PatternShapes HexagonFlowers() {
  std::vector<Point> flower(HexBoard::kNeighbours.begin(), HexBoard::kNeighbours.end());
  flower.push_back({0, 0});
  return {.windows = Placements<HexBoard>({flower}),
          .parts = Placements<HexBoard>({{{0, 0}, {0, 1}, {1, 1}}, {{0, 0}, {1, 0}, {1, 1}}})};
}

}  // namespace sumito
