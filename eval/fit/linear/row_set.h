// The rows of a linear model, on disk.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "eval/data/spool.h"

namespace sumito {

inline constexpr size_t kMaxLinearTerms = 4096;

struct TermValue {
  uint32_t term;
  float value;
};

struct RowBlock {
  size_t count = 0;
  size_t terms = 0;  // Later terms are zero throughout the block.
  std::span<const float> targets;
  std::span<const uint32_t> games;
  // Either every value, row by row...
  std::span<const float> dense;
  // ...or, where most are zero, the others, and where each row's end.
  std::span<const uint32_t> ends;
  std::span<const TermValue> sparse;
};

class RowSet {
 public:
  explicit RowSet(Spool spool) : spool_(std::move(spool)) {}

  // `values` has each term at most once. `game` counts from 1; 0 is a row that stands alone.
  absl::Status Add(float target, uint32_t game, std::span<const TermValue> values);
  // Call after the last Add().
  absl::Status Flush();

  uint64_t size() const { return size_; }
  uint32_t games() const { return games_; }
  size_t blocks() const { return spool_.blocks(); }
  // For each term met so far, the sum of its squares.
  std::span<const double> squares() const { return squares_; }

  // The block points into `buffer`. Thread-safe.
  RowBlock Read(size_t block, std::vector<std::byte>& buffer) const;

 private:
  Spool spool_;
  uint64_t size_ = 0;
  uint32_t games_ = 0;
  std::vector<double> squares_;
  // The block being filled.
  std::vector<float> targets_;
  std::vector<uint32_t> row_games_;
  std::vector<uint32_t> ends_;
  std::vector<TermValue> values_;
};

}  // namespace sumito
