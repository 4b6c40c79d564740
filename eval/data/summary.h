// What a set of training positions holds.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "absl/container/flat_hash_set.h"
#include "core/random/random.h"
#include "eval/data/sample.h"

namespace sumito {

class DataSummary {
 public:
  uint64_t positions = 0;
  uint64_t games = 0;  // Inferred from the move numbers where a file does not say.
  uint64_t wins = 0;   // For the mover.
  uint64_t losses = 0;
  uint64_t scored = 0;
  uint64_t agreeing = 0;  // The score has the sign of the result.
  double absolute_scores = 0;
  double pieces = 0;

  void Add(std::span<const Sample> samples) {
    for (const Sample& sample : samples) {
      const int lead = 2 * sample.result - Sample::kWin;
      ++positions;
      games += sample.starts_game ? 1 : 0;
      wins += lead > 0 ? 1 : 0;
      losses += lead < 0 ? 1 : 0;
      pieces += Count(sample.own | sample.other);
      NoteKey(Mix(Mix(sample.own, sample.other), sample.blocked));
      if (sample.score == kNoScore) continue;
      ++scored;
      agreeing += lead * sample.score > 0 ? 1 : 0;
      absolute_scores += std::abs(sample.score);
    }
  }

  // Exact up to a million, and after that estimated from a sample of the hashes.
  uint64_t Distinct() const { return std::min(positions, keys_.size() << sampling_); }

 private:
  void NoteKey(uint64_t key) {
    if (std::countl_zero(key) >= sampling_) keys_.insert(key);
    if (keys_.size() <= 1 << 20) return;
    ++sampling_;
    absl::erase_if(keys_, [&](uint64_t kept) { return std::countl_zero(kept) < sampling_; });
  }

  absl::flat_hash_set<uint64_t> keys_;
  int sampling_ = 0;
};

}  // namespace sumito
