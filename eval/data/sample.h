// One training position.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "eval/records/records.h"

namespace sumito {

// Everything is from the mover's view.
struct Sample {
  static constexpr int kWin = 240;

  Bitboard own = 0;
  Bitboard other = 0;
  Bitboard blocked = 0;
  int16_t score = kNoScore;
  uint16_t move_number = 1;
  uint8_t result = 0;  // From 0 to kWin.
  uint8_t clock = 0;
  uint8_t own_ejected : 4 = 0;
  uint8_t other_ejected : 4 = 0;
  uint8_t seat : 7 = 0;
  bool starts_game : 1 = false;

  static Sample Of(const Rules& rules, const Position& position);

  View view() const { return {own, other, blocked, own_ejected, other_ejected}; }
  // For two-player games only.
  Position ToPosition() const;

  // What a model should predict: the chance of winning, blended from the score and the result.
  float Target(float score_weight) const;
};

static_assert(sizeof(Sample) == 32);

// Takes positions that belong together: a game, or a long stretch of a file without game
// boundaries. The key is the same wherever those positions are met, and decides whether they are
// held out.
using SampleSink = std::function<absl::Status(std::span<Sample> samples, uint64_t key)>;

// The positions after the random opening, where the mover had a choice. A forfeit gives none.
absl::StatusOr<std::vector<Sample>> SamplesOf(const Variant& variant, const v1::GameRecord& game);

absl::Status SinkGames(const Variant& variant, const v1::GameRecords& games,
                       const SampleSink& sink);

}  // namespace sumito
