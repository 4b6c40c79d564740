// How deep and how fast each engine searched, and how fast each worker ran it.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "coordinator/report/explain/seen_game.h"
#include "eval/records/efforts.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

class Speeds {
 public:
  explicit Speeds(const v1::JobSpec& spec);

  void AddUnit(std::span<const SeenGame> games, const std::string& worker);
  void Report(v1::Explanation& out, std::vector<Suspicion>& suspicions) const;

 private:
  struct Totals {
    double moves = 0;
    double microseconds = 0;
    double depths = 0;
    double moves_with_depth = 0;
    double nodes = 0;
    double moves_with_nodes = 0;
    double microseconds_with_nodes = 0;

    void Add(const Effort& effort);
  };
  struct Engine {
    std::string name;
    bool timed = false;
    Totals totals;
    double games = 0;
    RunningMean clock_left;
    // The logarithm of its speed in each unit.
    std::map<std::string, RunningMean> by_worker;
  };

  void ReportEngines(v1::Explanation& out) const;
  void ReportWorkers(v1::Explanation& out, std::vector<Suspicion>& suspicions) const;

  std::vector<Engine> engines_;
  std::map<std::string, uint64_t> games_by_worker_;
};

}  // namespace sumito
