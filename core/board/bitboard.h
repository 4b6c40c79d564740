// Sets of cells. Every board fits one 64-bit word.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace sumito {

using std::size_t;

using Bitboard = uint64_t;

inline constexpr int kCells = 64;

constexpr Bitboard Bit(int cell) { return Bitboard{1} << cell; }
constexpr int Count(Bitboard cells) { return std::popcount(cells); }
constexpr int First(Bitboard cells) { return std::countr_zero(cells); }

// Iterates over a set: `for (int cell : Cells(set))`.
class Cells {
 public:
  explicit constexpr Cells(Bitboard cells) : cells_(cells) {}

  constexpr Cells begin() const { return *this; }
  static constexpr Cells end() { return Cells(0); }
  constexpr int operator*() const { return First(cells_); }
  constexpr void operator++() { cells_ &= cells_ - 1; }
  constexpr bool operator==(const Cells&) const = default;

 private:
  Bitboard cells_;
};

}  // namespace sumito
