// Two engines over a fixed number of pairs, or until a sequential test stops.
#pragma once

#include <optional>

#include "coordinator/jobs/paired_job.h"

namespace sumito {

Sprt SprtOf(const v1::SprtBounds& bounds);

class MatchJob final : public PairedJob {
 public:
  MatchJob(const v1::JobSpec& spec, const Variant& variant, Openings openings);

  uint64_t Plannable(uint64_t wanted) override {
    return openings().Available(std::min(wanted, most_units_));
  }
  void Plan(uint64_t unit, v1::Unit& out) const override { PlanPair(unit, 0, 1, out); }
  uint64_t ExpectedUnits() const override { return std::min(most_units_, openings().limit()); }
  bool IsDone() const override;

 private:
  void FoldResult(const v1::UnitSummary& unit) override;
  std::string Report(Json& report, v1::JobStatus& status) const override;
  double Progress() const override;
  bool PlaysIdentically() const;

  uint64_t most_units_;
  std::optional<Sprt> sprt_;
  double llr_ = 0;
  UnitScores scores_;
  // The sums of the first engine's scores in each unit, and of their squares.
  double sum_ = 0;
  double squares_ = 0;
  uint64_t wins_ = 0;
  uint64_t losses_ = 0;
  uint64_t identical_units_ = 0;
  uint64_t decided_by_opening_ = 0;
  Trace<std::array<double, 4>> trace_;  // Games, Elo, its margin, and the log-likelihood ratio.
};

}  // namespace sumito
