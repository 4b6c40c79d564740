// Games of one engine against itself, as training data.
#pragma once

#include "coordinator/jobs/openings.h"
#include "coordinator/jobs/unit_job.h"

namespace sumito {

class SelfPlayJob final : public UnitJob {
 public:
  SelfPlayJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
      : UnitJob(spec, variant), openings_(std::move(openings)) {}

  uint64_t Plannable(uint64_t wanted) override { return std::min(wanted, ExpectedUnits()); }
  void Plan(uint64_t unit, v1::Unit& out) const override;
  uint64_t ExpectedUnits() const override { return spec().selfplay().games(); }
  bool IsDone() const override { return folded() >= ExpectedUnits(); }

 private:
  void FoldResult(const v1::UnitSummary& unit) override;
  std::string Report(Json& report, v1::JobStatus& status) const override;

  Openings openings_;
  uint64_t positions_ = 0;
  uint64_t first_wins_ = 0;
  uint64_t draws_ = 0;
  // Of the first side's score and of the length in plies: the sum, and the sum of squares.
  std::array<double, 2> score_{};
  std::array<double, 2> plies_{};
};

}  // namespace sumito
