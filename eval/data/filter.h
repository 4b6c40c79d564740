// Choosing which training positions to keep.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <span>

#include "absl/container/flat_hash_set.h"
#include "core/random/random.h"
#include "eval/data/sample.h"
#include "sumito/v1/tuning.pb.h"

namespace sumito {

class SampleFilter {
 public:
  explicit SampleFilter(v1::DataFilter settings) : settings_(std::move(settings)) {}

  // Moves the kept samples to the front, and returns them.
  std::span<Sample> Apply(std::span<Sample> samples) {
    size_t kept = 0;
    bool starts_game = false;
    for (const Sample& sample : samples) {
      starts_game = starts_game || sample.starts_game;
      if (!Keeps(sample)) continue;
      samples[kept] = sample;
      samples[kept++].starts_game = std::exchange(starts_game, false);
    }
    dropped_ += samples.size() - kept;
    return samples.first(kept);
  }

  uint64_t dropped() const { return dropped_; }

 private:
  bool Keeps(const Sample& sample) {
    if (sample.move_number < settings_.min_move()) return false;
    if (settings_.max_score() > 0 && sample.score != kNoScore &&
        std::cmp_greater(std::abs(sample.score), settings_.max_score())) {
      return false;
    }
    const uint64_t tally = sample.own_ejected * 8 + sample.other_ejected;
    return !settings_.deduplicate() ||
           seen_.insert(Mix(Mix(sample.own, sample.other) + tally, sample.blocked)).second;
  }

  v1::DataFilter settings_;
  absl::flat_hash_set<uint64_t> seen_;
  uint64_t dropped_ = 0;
};

}  // namespace sumito
