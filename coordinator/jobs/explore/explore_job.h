// Growing an opening tree.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

#include "coordinator/jobs/explore/game_archive.h"
#include "coordinator/jobs/explore/graph/minimax.h"
#include "coordinator/jobs/explore/graph/proofs.h"
#include "coordinator/jobs/playing/game_job.h"

namespace sumito {

// One job is all the *runs* of `explore` on its tree, each of which goes on from the unit where the
// last one stopped. The tree grows in rounds of a few percent of its size, so that backing values
// up costs the same for each position however large it gets. The next round is planned while up to
// `lag` units of the last are still out.
class ExploreJob final : public GameJob {
 public:
  // Without `scratch`, the whole tree stays in memory.
  ExploreJob(const v1::JobSpec& spec, const Variant& variant, const Position& root,
             std::unique_ptr<Scratch> scratch);

  // Call first, with each of the spec's files of games in turn.
  absl::Status AddGames(const std::string& file);

  uint64_t Horizon() const override { return std::min(graph_.queued(), EndOfRun()); }
  // Its rounds grow with the tree.
  std::string WindowSetting() const override { return "the size of the tree so far"; }
  uint64_t ExpectedUnits() const override { return EndOfRun(); }
  bool HasAllUnits() const override { return IsInLastRun() && folded() >= Horizon(); }

  // Also brings the report's values and proofs up to date.
  bool WriteTree(TreePageSink take) override;
  bool HasSlowWork() const override { return round_due_ || IsRunOver(); }
  // Plans the next round, or starts the next run.
  void RunSlowWork() override;

 private:
  // What is known of one position.
  struct Standing {
    int value = 0;
    Proof proof;

    void Transfer(auto& archive) { archive(value, proof.value, proof.clock_plies); }
  };

  void PlanUnit(uint64_t unit, v1::Unit& out) const override;
  void FoldResult(const v1::UnitSummary& unit) override;
  void TransferState(Checkpoint& checkpoint) override;
  void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const override;
  double Progress() const override;

  const v1::ExploreSpec& Run(int index) const;
  const v1::ExploreSpec& run() const { return Run(run_); }
  bool IsInLastRun() const { return run_ == spec().explore().earlier_size(); }
  bool IsRunOver() const { return !IsInLastRun() && folded() >= EndOfRun(); }
  uint64_t EndOfRun() const;
  void StartNextRun();
  // The run's line, which may be empty.
  GameState Line() const;
  // Links the line to the root, so that values flow back along it.
  void ExpandLine(const GameState& line);
  void PlanRound();
  void NoteStandings(const Minimax& values, const Proofs* proofs);

  Position root_;
  PageCache cache_;
  OpeningGraph graph_;
  GameArchive games_;
  uint64_t positions_of_games_ = 0;
  int run_ = 0;
  uint64_t run_start_ = 0;
  uint64_t line_linked_at_ = 0;  // The run does not end before this unit.
  uint64_t searched_again_ = 0;
  uint64_t next_round_at_ = 1;
  bool round_due_ = false;
  Standing root_standing_;
  Standing line_standing_;
};

}  // namespace sumito
