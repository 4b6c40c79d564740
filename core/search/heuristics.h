// What a search remembers about moves and paths, besides the transposition table.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

#include "core/search/searcher.h"

namespace sumito {

// How often each move has caused a cut-off, for the side at the root and for its opponents.
class MoveHistory {
 public:
  static constexpr int kLimit = 4096;

  void Clear() { scores_ = {}; }
  // With two sides, one table can serve both of them in turn.
  void SetRoot(int side) { root_ = side; }
  const int16_t* At(int ply) const { return scores_[(ply + root_) & 1].data(); }

  // Scores approach `limit`, which is at most kLimit, by bonus / kLimit of the way.
  void Add(int ply, Move move, int bonus, int limit = kLimit) {
    int16_t& score = scores_[(ply + root_) & 1][move];
    score = static_cast<int16_t>(score + bonus * limit / kLimit - score * std::abs(bonus) / kLimit);
  }

 private:
  alignas(64) std::array<std::array<int16_t, size_t{kMoveRows} * kCells>, 2> scores_{};
  int root_ = 0;
};

// The positions from the last ejection to the node being searched.
class RepetitionPath {
 public:
  void Reset(std::span<const uint64_t> hashes) {
    while (!hashes_.empty()) Pop();
    hashes_.reserve(hashes.size() + kMaxPly + 1);
    for (const uint64_t hash : hashes) Push(hash);
  }

  void Push(uint64_t hash) {
    hashes_.push_back(hash);
    ++filter_[hash % filter_.size()];
  }

  void Pop() {
    --filter_[hashes_.back() % filter_.size()];
    hashes_.pop_back();
  }

  bool Contains(uint64_t hash) const {
    return filter_[hash % filter_.size()] != 0 && std::ranges::find(hashes_, hash) != hashes_.end();
  }

 private:
  std::vector<uint64_t> hashes_;
  std::array<uint16_t, 4096> filter_{};
};

// The best line found below each ply.
class PrincipalLines {
 public:
  void Clear(int ply) { sizes_[ply] = 0; }

  void Extend(int ply, Move move) {
    lines_[ply][0] = move;
    std::copy_n(lines_[ply + 1].begin(), sizes_[ply + 1], lines_[ply].begin() + 1);
    sizes_[ply] = sizes_[ply + 1] + 1;
  }

  std::span<const Move> FromRoot() const { return std::span(lines_[0]).first(sizes_[0]); }

 private:
  std::array<std::array<Move, kMaxPly + 1>, kMaxPly + 1> lines_{};
  std::array<int, kMaxPly + 1> sizes_{};
};

// 16·log2(n), in integers so that every machine reduces alike.
inline constexpr std::array<uint8_t, kMaxMoves + 1> kSixteenLog2 = [] {
  std::array<uint8_t, kMaxMoves + 1> logs{};
  for (uint64_t n = 1; n < logs.size(); ++n) {
    int log = 63 - std::countl_zero(n);
    uint64_t mantissa = n << (16 - log);
    for (int digit = 0; digit < 4; ++digit) {
      mantissa = mantissa * mantissa >> 16;
      const int carry = static_cast<int>(mantissa >> 17);
      log = 2 * log + carry;
      mantissa >>= carry;
    }
    logs[n] = static_cast<uint8_t>(log);
  }
  return logs;
}();

}  // namespace sumito
