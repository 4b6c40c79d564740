// Finding the best moves of given positions.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "coordinator/jobs/analyse/analyse.pb.h"
#include "coordinator/jobs/playing/game_job.h"

namespace sumito {

// What the jobs that ask for ranked lines share. Unit u is of position u.
class RankingJob : public GameJob {
 public:
  RankingJob(const v1::JobSpec& spec, const Variant& variant, std::vector<Position> positions)
      : GameJob(spec, variant), positions_(std::move(positions)) {}

  uint64_t ExpectedUnits() const final { return positions_.size(); }
  v1::Needs Needs() const final;

 protected:
  virtual void WantLines(uint64_t unit, v1::WantedLines& wanted) const = 0;
  const Position& position(uint64_t unit) const { return positions_[unit]; }

 private:
  void PlanUnit(uint64_t unit, v1::Unit& out) const final;

  std::vector<Position> positions_;
};

// Refuses an engine that gives no scores.
absl::Status CheckAnalyst(const v1::Engine& engine, std::string_view command);

// The positions of an `analyse` job, in order. `book` is the file that its spec names, if any.
absl::StatusOr<std::vector<Position>> PositionsToAnalyse(const v1::JobSpec& spec,
                                                         const Variant& variant,
                                                         std::string_view book);

}  // namespace sumito
