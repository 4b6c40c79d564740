// Turning and mirroring sets of cells quickly, so that a fit can see each position in any way
// round.
#pragma once

#include <array>
#include <vector>

#include "core/board/grid.h"

namespace sumito {

class SymmetryTable {
 public:
  explicit SymmetryTable(const Symmetry& symmetry) {
    for (size_t i = 0; i < images_.size(); ++i)
      images_[i] = Transform(symmetry, (i & 255) << (8 * (i >> 8)));
  }

  Bitboard operator()(Bitboard cells) const {
    Bitboard image = 0;
    for (size_t byte = 0; byte < 8; ++byte)
      image |= images_[byte << 8 | (cells >> (8 * byte) & 255)];
    return image;
  }

 private:
  std::array<Bitboard, size_t{8} * 256> images_{};  // By byte and its value.
};

inline std::vector<SymmetryTable> SymmetryTablesOf(const Grid& grid) {
  return {grid.symmetries().begin(), grid.symmetries().end()};
}

}  // namespace sumito
