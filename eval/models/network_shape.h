// The inputs and number formats of the `nnue` model.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/games/game.h"

namespace sumito {

// One hidden layer, squared after clipping to [0, 1], and an output for each stage of the game.
inline constexpr int kNetworkStages = 8;
inline constexpr int kHiddenMultiple = 32;
inline constexpr int kMaxHiddenUnits = 512;
// What 1.0 is in the hidden layer and in the output weights. Their product must fit 16 bits.
inline constexpr int kHiddenOne = 255;
inline constexpr int kOutputOne = 64;
inline constexpr int kMaxOutputWeight = 127;

// The board is read in tiles, each of which selects one row of weights: every 2x2 square on a
// square board, and every cell on the hexagon. A tile is named by its lowest cell.
template <bool Squares>
struct NetworkTiles {
  static constexpr int kRowsPerTile = Squares ? 256 : 4;
  static constexpr int kTiles = Squares ? 55 : 61;
  // Then one row for each pair of ejection counts, which in a cloning game is the bias.
  static constexpr int kFirstTallyRow = kTiles * kRowsPerTile;
  static constexpr int kRows = kFirstTallyRow + 49;

  static constexpr Bitboard All(Bitboard board) {
    return Squares ? board & board >> 9 & 0x7f7f7f7f7f7f7f7f : board;
  }

  static constexpr Bitboard Touching(Bitboard cells) {
    if (!Squares) return cells;
    cells |= cells >> 1;
    return cells | cells >> 8;
  }

  // A blocked cell reads as both players'.
  static constexpr int Row(const View& view, int tile) {
    const Bitboard own = (view.own | view.blocked) >> tile;
    const Bitboard other = (view.other | view.blocked) >> tile;
    if (!Squares) return static_cast<int>(tile * kRowsPerTile + (own & 1) + 2 * (other & 1));
    const Bitboard bits = (own & 0x303) | (other & 0x303) << 2;
    return static_cast<int>(tile * kRowsPerTile + ((bits | bits >> 4) & 0xff));
  }

  // Where a row is kept in memory. Neighbouring tiles often read alike, and in the file's order
  // their rows would all fall into the same sets of the cache. Its own inverse.
  static constexpr int Scattered(int row) {
    return Squares && row < kFirstTallyRow ? row ^ row / kRowsPerTile : row;
  }

  static constexpr int TallyRow(const View& view) {
    return kFirstTallyRow + 7 * view.own_ejected + view.other_ejected;
  }
};

// For the cells of a rank: in each byte, the bits of that cell and of the next.
inline constexpr std::array<uint64_t, 256> kCellPairs = [] {
  std::array<uint64_t, 256> pairs{};
  for (uint64_t cells = 0; cells < pairs.size(); ++cells) {
    for (int file = 0; file < 8; ++file) pairs[cells] |= (cells >> file & 3) << 8 * file;
  }
  return pairs;
}();

// On a square board, the scattered row within each tile: a word for each rank, a byte for each
// file.
template <size_t Ranks>
[[gnu::always_inline]] constexpr std::array<uint64_t, Ranks> TileRowsByRank(const View& view) {
  const auto pairs = [&](size_t rank) {
    return kCellPairs[(view.own | view.blocked) >> 8 * rank & 255] |
           kCellPairs[(view.other | view.blocked) >> 8 * rank & 255] << 2;
  };
  std::array<uint64_t, Ranks> ranks{};
#pragma GCC unroll 8
  for (size_t rank = 0; rank < Ranks; ++rank) {
    const uint64_t tiles = 0x0706050403020100 + rank * uint64_t{0x0808080808080808};
    ranks[rank] = (pairs(rank) | pairs(rank + 1) << 4) ^ tiles;
  }
  return ranks;
}

// The first row of each of a game's tactical inputs, counted from the first of all; then the total.
template <typename G>
inline constexpr auto kTacticRows = [] {
  if constexpr (HasTactics<G>) {
    std::array<int, G::kTacticSizes.size() + 1> firsts{};
    for (size_t i = 1; i < firsts.size(); ++i) firsts[i] = firsts[i - 1] + G::kTacticSizes[i - 1];
    return firsts;
  } else {
    return std::array{0};
  }
}();

inline constexpr int kMaxTactics = 16;

constexpr int StageOfPhase(int phase) {
  return std::min(kNetworkStages - 1, phase * kNetworkStages / 64);
}

// Where each part lies among a network's numbers: the rows, with any tactical ones last; each
// stage's output weights; and each stage's bias, which is a score.
struct NetworkShape {
  size_t rows;
  size_t hidden;

  static NetworkShape Of(const Rules& rules, size_t hidden, size_t tactic_rows = 0) {
    return {tactic_rows +
                (rules.grid().hexagonal() ? NetworkTiles<false>::kRows : NetworkTiles<true>::kRows),
            hidden};
  }

  size_t outputs_at() const { return rows * hidden; }
  size_t biases_at() const { return outputs_at() + kNetworkStages * hidden; }
  size_t size() const { return biases_at() + kNetworkStages; }
};

}  // namespace sumito
