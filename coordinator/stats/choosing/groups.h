// Whether some of a job's games went differently from the rest. The games of a unit share an
// opening, so errors come from the spread between units.
#pragma once

#include <vector>

namespace sumito {

// A value with its 95% interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

// Of one number for each unit.
class RunningMean {
 public:
  void Add(double value);

  double count() const { return count_; }
  double mean() const { return mean_; }
  // The sum of squared distances from the mean.
  double spread() const { return spread_; }
  Estimate Interval() const;
  // The two-sided p-value of the mean's being `centre`. It is valid for any number of units whose
  // values are symmetric about that.
  double ChanceOf(double centre) const;

 private:
  double count_ = 0;
  double mean_ = 0;
  double spread_ = 0;
};

// The scores of the games that have something in common.
class GroupScore {
 public:
  // A unit had `games` in the group, which scored `points`, and scored `unit_points` in all.
  void Add(double games, double points, double unit_points);

  double games() const { return games_; }
  Estimate Score() const;
  // The two-sided p-value of the group's scoring as the other games do. `all` has the points of
  // every unit, each of `unit_games` games.
  double ChanceAgainstRest(const RunningMean& all, int unit_games) const;

 private:
  // The sum over units of the squared points above `score` for each game.
  double SpreadAbout(double score) const;

  double units_ = 0;
  double games_ = 0;
  double points_ = 0;
  // Sums of products.
  double games_games_ = 0;
  double games_points_ = 0;
  double points_points_ = 0;
  double games_unit_ = 0;
  double points_unit_ = 0;
};

// Holm's method: the tests whose p-value is at most this are beyond chance, and with a probability
// of 1 - `error_rate` none of them is so falsely. It is negative if none is.
double HolmThreshold(std::vector<double> chances, double error_rate);

}  // namespace sumito
