// The transposition table.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/memory/aligned.h"
#include "core/search/searcher.h"

namespace sumito {

enum Bound : uint8_t { kNoBound = 0, kLowerBound = 1, kUpperBound = 2, kExact = 3 };

// Another position can pass for the one stored, so a move from here must be checked.
struct TableEntry {
  uint16_t check = 0;
  Move move = kNoMove;
  int16_t stored_score = 0;
  uint8_t depth = 0;
  Bound bound : 2 = kNoBound;
  uint8_t age : 6 = 0;

  // Wins are stored by their distance from this position, not from the root.
  int Score(int ply) const {
    if (!IsDecisive(stored_score)) return stored_score;
    return stored_score > 0 ? stored_score - ply : stored_score + ply;
  }
};

class TranspositionTable {
 public:
  // Clearing a large table would cost more than a short game, so the default size follows the
  // limit.
  void Reset(int mebibytes, const SearchLimits& limits) {
    uint64_t entries = uint64_t{1} << 19;
    if (limits.depth > 0) entries = std::min(entries, uint64_t{512} << std::min(limits.depth, 20));
    if (limits.nodes > 0) entries = std::clamp<uint64_t>(limits.nodes, 256, 1 << 19) * 4;
    if (mebibytes > 0) entries = (static_cast<uint64_t>(mebibytes) << 20) / sizeof(TableEntry);
    entries_.resize(std::bit_floor(entries));
    filled_.assign(entries_.size() / 64, 0);
    shift_ = std::countl_zero(entries_.size()) + 1;
    age_ = 0;
  }

  void NewSearch() { age_ = (age_ + 1) & 63; }

  void Prefetch(uint64_t hash) const {
    __builtin_prefetch(&filled_[(hash >> shift_) / 64]);
    __builtin_prefetch(&entries_[hash >> shift_]);
  }

  // An entry with no bound if the position is not here.
  TableEntry Probe(uint64_t hash) const {
    if (!IsFilled(hash >> shift_)) return {};
    const TableEntry entry = entries_[hash >> shift_];
    return entry.check == static_cast<uint16_t>(hash) ? entry : TableEntry();
  }

  void Store(uint64_t hash, Move move, int score, int depth, int ply, Bound bound) {
    TableEntry& entry = entries_[hash >> shift_];
    if (IsFilled(hash >> shift_)) {
      if (entry.age == age_ && bound != kExact && entry.depth > depth + 3) return;
      if (move == kNoMove && entry.check == static_cast<uint16_t>(hash)) move = entry.move;
    }
    filled_[(hash >> shift_) / 64] |= uint64_t{1} << (hash >> shift_) % 64;
    if (IsDecisive(score)) score += score > 0 ? ply : -ply;
    entry = {static_cast<uint16_t>(hash), move,  static_cast<int16_t>(score),
             static_cast<uint8_t>(depth), bound, static_cast<uint8_t>(age_ & 63)};
  }

 private:
  bool IsFilled(uint64_t index) const { return (filled_[index / 64] >> index % 64 & 1) != 0; }

  AlignedVector<TableEntry> entries_;
  // A bit for each entry that this game has stored. A new game clears only these, and a look at an
  // empty entry need not wait for its memory.
  AlignedVector<uint64_t> filled_;
  int shift_ = 0;
  int age_ = 0;
};

}  // namespace sumito
