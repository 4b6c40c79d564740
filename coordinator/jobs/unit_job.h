// The logic of a job that is made of units. It does no I/O.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/stats/report.h"
#include "eval/records/records.h"
#include "eval/storage/digest.h"
#include "sumito/v1/job.pb.h"
#include "sumito/v1/store.pb.h"

namespace sumito {

// A job's state depends only on its spec and on the results folded so far, so folding the stored
// results again rebuilds it. Plan(u) gives the same unit whenever it may be called.
class UnitJob {
 public:
  UnitJob(v1::JobSpec spec, const Variant& variant);
  virtual ~UnitJob() = default;

  // How many units can be planned now, or `wanted` if that is fewer.
  virtual uint64_t Plannable(uint64_t wanted) = 0;
  // For a unit that can be planned and has not been folded.
  virtual void Plan(uint64_t unit, v1::Unit& out) const = 0;
  // About how many units there will be in all.
  virtual uint64_t ExpectedUnits() const = 0;
  // Whether later units are planned from earlier results.
  virtual bool IsAdaptive() const { return false; }
  virtual bool IsDone() const = 0;

  // Takes the result of unit folded().
  void Fold(const v1::UnitSummary& unit);

  // Fills in what is known from the results: the counts, headline, report, warnings and product.
  void Describe(v1::JobStatus& status) const;

  const v1::JobSpec& spec() const { return spec_; }
  const Variant& variant() const { return variant_; }
  uint64_t folded() const { return folded_; }
  uint64_t games() const { return games_; }
  // Set when an engine fails in most of its games.
  const std::string& failure() const { return failure_; }

 protected:
  virtual void FoldResult(const v1::UnitSummary& unit) = 0;
  // Adds the job's own keys, and returns the headline.
  virtual std::string Report(Json& report, v1::JobStatus& status) const = 0;
  virtual double Progress() const;

  const std::string& NameOf(size_t engine) const {
    return spec_.engines(static_cast<int>(engine)).name();
  }

  // Rounds up to whole units.
  uint64_t UnitsFor(uint64_t games) const {
    return (games + variant_.sides() - 1) / variant_.sides();
  }
  void Warn(std::string warning) { warnings_.push_back(std::move(warning)); }

 private:
  struct EngineRecord {
    uint64_t games = 0;
    uint64_t forfeits = 0;
    std::array<uint64_t, v1::Termination_ARRAYSIZE> by_reason{};
    std::string last_reason;
  };

  void CountGame(const v1::Outcome& game);

  v1::JobSpec spec_;
  Variant variant_;
  uint64_t folded_ = 0;
  uint64_t games_ = 0;
  Sha256 digest_;
  std::vector<EngineRecord> records_;
  std::array<uint64_t, v1::Termination_ARRAYSIZE> terminations_{};
  std::vector<std::string> warnings_;
  std::string failure_;
};

// The points, out of 60 for each game, of the engine that takes each side in turn in a pair.
uint32_t PairPoints(const v1::UnitSummary& unit);

// Whether any worker would repeat this job's units exactly.
bool IsReproducible(const v1::JobSpec& spec);
// Whether its engines can be expected to repeat a game when they repeat an opening.
bool RepeatsGames(const v1::JobSpec& spec);
bool UsesExternalEngines(const v1::JobSpec& spec);

// The name of the command that makes such a job.
std::string KindOf(const v1::JobSpec& spec);

}  // namespace sumito
