// Elo and its uncertainty, from the scores of units. The conventions are fishtest's.
#pragma once

#include <array>
#include <cstdint>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

namespace sumito {

inline constexpr double kZ95 = 1.959963984540054;
inline constexpr double kEloPerLogit = 400 / std::numbers::ln10;

// Pairs by the first engine's score: LL, LD, DD or WL, WD, WW.
using Pentanomial = std::array<uint64_t, 5>;

struct ScoreCell {
  double score;  // From 0 to 1.
  double count;
};

// How often a unit has ended with each score. With two sides this is the pentanomial.
class UnitScores {
 public:
  explicit UnitScores(int sides = 2);
  explicit UnitScores(const Pentanomial& pentanomial);

  // `points` is the first engine's, out of 60 for each of the unit's games.
  void Add(uint32_t points) { ++counts_[points / step_]; }

  int sides() const { return sides_; }
  uint64_t units() const;
  // Whether one engine has all the points, so that Elo is only a bound.
  bool IsSweep() const;
  // With more than two sides, units by their score to the nearest quarter.
  Pentanomial ToPentanomial() const;

  // A count of 0 is replaced by 0.001 at each quarter, so that every figure is finite.
  std::vector<ScoreCell> Cells() const;

  void Transfer(auto& archive) { archive(counts_); }

 private:
  int sides_;
  uint32_t step_;
  std::vector<uint64_t> counts_;
};

struct Moments {
  double count = 0;
  double mean = 0;
  double variance = 0;
};

Moments MomentsOf(std::span<const ScoreCell> cells);

// Between equals each of `sides` sides scores 1/sides.
double EloOfScore(double score, int sides = 2);
double ScoreOfElo(double elo, int sides = 2);
double NormalCdf(double z);

// Normalized Elo for each standard deviation by which a unit's mean score beats equality.
double NormalizedEloPerDeviation(int sides);

struct EloEstimate {
  double elo;
  double elo95;  // Half the width of the 95% interval.
  double los;    // The likelihood of superiority.
  double nelo;
  double nelo95;
};

EloEstimate EstimateElo(const UnitScores& scores);

// The ends of an interval. One that the results leave open is missing.
struct EloRange {
  std::optional<double> low;
  std::optional<double> high;
};

// From two mean scores. An end at 0 or 1 is open, and the other is not clamped.
EloRange RangeOfScores(double low, double high, int sides);

// Half the width of Wilson's 95% interval for a share.
double ShareMargin(double share, double count);

}  // namespace sumito
