// Where a position's patterns lie in the tables of the `patterns` model.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/memory/aligned.h"
#include "core/rules/rules.h"

namespace sumito {

// Each group of cells reads as a number in base 3: 1 for an own piece, 2 for another's, and 0 for
// an empty or blocked cell. Groups that a symmetry maps onto each other share one table.
class PatternLayout {
 public:
  // The numbers are summed from rows, one for each value of each few bits of a bitboard.
  static constexpr int kChunkBits = 8;
  static constexpr int kChunks = kCells / kChunkBits;
  static constexpr int kMaxGroups = 96;

  struct Group {
    std::vector<int> cells;  // Least significant first.
    uint32_t offset;         // Of its table.
    uint32_t size;
    bool first_of_table;

    bool IsInside(const Group& larger) const;
  };

  PatternLayout(const Grid& grid, std::span<const Bitboard> groups);

  static const PatternLayout& WindowsOf(const Rules& rules);
  // Smaller groups, each of which is inside some window.
  static PatternLayout PartsOf(const Rules& rules);

  static constexpr size_t Padded(size_t groups) { return (groups + 31) / 32 * 32; }

  std::span<const Group> groups() const { return groups_; }
  // In all tables.
  uint32_t entries() const { return entries_; }
  const uint32_t* offsets() const { return offsets_.data(); }
  // Padded(groups) numbers for each chunk and each value of it.
  const uint16_t* rows() const { return rows_.data(); }

  // How many of the groups `part` is inside.
  size_t CountHolders(const Group& part) const;

  // Writes the entry of each group.
  void Find(const View& view, uint32_t* entries) const;

  // For each entry, the first that equals it under a symmetry that maps its group onto itself.
  std::vector<uint32_t> CanonicalEntries() const;

 private:
  void AddGroup(Bitboard cells);

  const Grid& grid_;
  std::vector<Group> groups_;
  std::vector<uint32_t> offsets_;
  uint32_t entries_ = 0;
  AlignedVector<uint16_t> rows_;
};

// A group of cells and its number, as a position with nothing else on it; and back.
View ViewOfPattern(std::span<const int> cells, uint32_t number);
uint32_t NumberOfPattern(std::span<const int> cells, const View& view);

// A last table holds one entry for each pair of ejection counts. In a cloning game it is the tempo.
inline constexpr uint32_t kTallyEntries = 49;
constexpr uint32_t TallyOf(const View& view) { return 7 * view.own_ejected + view.other_ejected; }

// The largest weight with which a sum over all windows still fits 16 bits.
constexpr int MaxPatternWeight(size_t windows) { return static_cast<int>(24000 / windows); }
inline constexpr int kMaxTallyWeight = 8000;

}  // namespace sumito
