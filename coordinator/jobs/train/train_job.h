// Learning an evaluation, generation by generation.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/jobs/job.h"
#include "coordinator/jobs/train/generation_size.h"
#include "coordinator/jobs/train/train.pb.h"
#include "eval/records/records.h"

namespace sumito {

// A generation is self-play, a fit, a gating match and, if the new version passes, rating matches.
// Extra self-play, for the next generation, fills the threads that the fit and the gate leave idle.
class TrainJob final : public Job {
 public:
  TrainJob(const v1::JobSpec& spec, const Variant& variant);

  StepPlan PlanSteps(double seconds) override;

 private:
  struct RatingMatch {
    std::string step;
    size_t version;  // In promoted_, as is the next.
    size_t earlier;
    uint64_t games;
  };

  void OnStepDone() override;
  void Report(v1::JobStatus& status) const override;

  static std::string StepName(uint32_t generation, std::string_view step);
  const v1::JobStatus* StepOf(uint32_t generation, std::string_view step) const {
    return FindStep(StepName(generation, step));
  }
  const v1::TrainSpec& train() const { return spec().train(); }
  const v1::Engine& best() const { return promoted_.back(); }
  uint64_t GamesOf(uint32_t generation, std::string_view step) const;
  bool IsEarly() const;
  TrainingHistory History(double seconds) const;

  v1::JobSpec& AddSeededStep(std::string name, StepPlan& plan) const;
  // Returns false if the run should end instead.
  bool PlanSelfPlay(double seconds, StepPlan& plan) const;
  void PlanFit(double seconds, StepPlan& plan) const;
  void PlanGate(const v1::JobStatus& fit, StepPlan& plan) const;
  v1::JobSpec& AddMatch(std::string name, const v1::Engine& first, const v1::Engine& second,
                        uint64_t games, StepPlan& plan) const;
  void EndGeneration(const v1::JobStatus& gate);
  const v1::RatingList& Ladder() const;

  Variant variant_;
  uint32_t generation_ = 1;           // The first whose gate has not ended.
  std::vector<v1::Engine> promoted_;  // With the starting engine first.
  std::vector<v1::TrainResult::Generation> generations_;
  std::vector<RatingMatch> rating_matches_;
  size_t ratings_planned_ = 0;
  size_t versions_registered_ = 1;
  uint64_t games_played_ = 0;  // The self-play and extra games of the generations that have ended.
  uint32_t rejected_in_a_row_ = 0;
  bool done_ = false;
  mutable std::optional<v1::RatingList> ladder_;  // Unset when a step has ended since.
};

}  // namespace sumito
