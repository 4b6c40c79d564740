// What the jobs whose units are games or positions share.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "coordinator/jobs/job.h"
#include "coordinator/jobs/playing/running_digest.h"
#include "coordinator/jobs/results/results.pb.h"
#include "coordinator/jobs/spec.h"

namespace sumito {

// Keeps the digest, counts how games end, and fails once an engine forfeits most of its games.
class GameJob : public Job {
 public:
  GameJob(const v1::JobSpec& spec, const Variant& variant);

  void Plan(Range units, v1::Batch& task) const final;
  v1::Needs Needs() const override { return NeedsOfGames(spec(), variant_); }

 protected:
  virtual void PlanUnit(uint64_t unit, v1::Unit& out) const = 0;
  // folded() and games() already include this unit.
  virtual void FoldResult(const v1::UnitSummary& unit) = 0;
  virtual void TransferState(Checkpoint& checkpoint) = 0;
  // Sets the headline and the result, of which `tally` becomes a part.
  virtual void ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const = 0;
  virtual double Progress() const;
  // For a job with a stopping rule.
  virtual std::optional<double> ExpectedUnitsLeft() const { return std::nullopt; }
  // While it does, they cannot fail the job.
  virtual bool ExpectsForfeits() const { return false; }

  const Variant& variant() const { return variant_; }
  uint64_t games() const { return games_; }
  const std::string& NameOf(size_t engine) const {
    return spec().engines(static_cast<int>(engine)).name();
  }

 private:
  using ByTermination = std::array<uint64_t, v1::Termination_ARRAYSIZE>;

  struct EngineRecord {
    uint64_t games = 0;
    uint64_t forfeits = 0;
    ByTermination by_reason{};
    std::string last_reason;

    void Transfer(auto& archive) { archive(games, forfeits, by_reason, last_reason); }
  };

  void FoldUnit(const v1::UnitSummary& unit) final;
  void Transfer(Checkpoint& checkpoint) final;
  void Report(v1::JobStatus& status) const final;
  void ReportProgress(v1::JobStatus& status) const;
  void CountGame(const v1::Outcome& game);

  Variant variant_;
  uint64_t games_ = 0;
  RunningDigest digest_;
  std::vector<EngineRecord> records_;
  ByTermination terminations_{};
};

// The points, out of 60 for each game, of the engine that takes each side in turn in a pair.
uint32_t PairPoints(const v1::UnitSummary& unit);

}  // namespace sumito
