// Noticing a worker whose results stand apart, where games cannot be replayed exactly.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "sumito/v1/store.pb.h"

namespace sumito {

// For one job. Compares each worker's forfeits, and in a match its scores, with all the others'.
class ResultWatch {
 public:
  // Returns what is wrong with the worker, once that is beyond doubt. It takes at least three
  // workers to say which one is odd.
  std::optional<std::string> Add(const std::string& worker, const v1::UnitSummaries& units,
                                 bool compare_scores);
  void Forget(const std::string& worker);

 private:
  struct Tally {
    double units = 0;
    double forfeits = 0;  // Units with one.
    double score = 0;
    double squares = 0;

    void Add(const Tally& other, double sign);
  };

  // How many standard errors apart two means are, given the variance of one value.
  static double Distance(double own_mean, double own_units, double rest_mean, double rest_units,
                         double variance);

  std::map<std::string, Tally> workers_;
  Tally all_;
};

}  // namespace sumito
