// Round robins, gauntlets and Swiss tournaments.
#pragma once

#include "coordinator/jobs/playing/paired_job.h"
#include "coordinator/jobs/tournament/swiss.h"
#include "coordinator/stats/ratings.h"

namespace sumito {

// Each side's points in a game of two-player Abalone, under the French federation's rules.
std::array<int, 2> FederationPoints(const v1::Outcome& game);

// A round's pairings take turns, and all play the same openings, each with both colours. A round
// robin or a gauntlet is one round.
class TournamentJob final : public PairedJob {
 public:
  TournamentJob(const v1::JobSpec& spec, const Variant& variant, Openings openings);

  uint64_t Horizon() const override { return RoundEnd(); }
  uint64_t ExpectedUnits() const override {
    return rounds_ * pairs_ * rounds_played_.back().pairings.size();
  }
  std::string WindowSetting() const override {
    return fmt::format("--games {}, for each pairing of a round,", spec().tournament().games());
  }
  bool HasAllUnits() const override { return folded() >= RoundEnd(); }
  bool HasSlowWork() const override { return HasAllUnits() && rounds_played_.size() < rounds_; }
  void RunSlowWork() override { StartSwissRound(); }

 private:
  struct Cell {
    double points = 0;
    uint64_t games = 0;

    void Transfer(auto& archive) { archive(points, games); }
  };
  struct Standing {
    uint32_t engine;
    double points;
    double buchholz;          // The sum of its opponents' points.
    double sonneborn_berger;  // The same, each weighted by its share of the points against them.
  };

  void PlanUnit(uint64_t unit, v1::Unit& out) const override;
  void FoldResult(const v1::UnitSummary& unit) override;
  void TransferState(Checkpoint& checkpoint) override;
  void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const override;
  uint64_t RoundEnd() const {
    return rounds_played_.size() * pairs_ * rounds_played_.back().pairings.size();
  }
  void StartSwissRound();
  double PointsOf(uint32_t engine) const;
  std::vector<Standing> Standings() const;

  bool swiss_;
  uint64_t rounds_ = 1;
  uint64_t pairs_;  // For each pairing.
  std::vector<SwissRound> rounds_played_;
  std::vector<std::vector<Cell>> cross_;  // A bye's points are on the diagonal.
  std::vector<std::vector<bool>> met_;
  ResultTable results_;
};

}  // namespace sumito
