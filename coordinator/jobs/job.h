// The logic of a job. It does no I/O and reads no clock.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "coordinator/jobs/range_set.h"
#include "core/status/status.h"
#include "sumito/v1/control.pb.h"
#include "sumito/v1/job.pb.h"
#include "sumito/v1/store.pb.h"
#include "sumito/v1/worker.pb.h"

namespace sumito {

class Checkpoint;

using TreePageSink = absl::FunctionRef<void(uint64_t last_key, std::string_view page)>;

// What a job wants stored next, all in one write.
struct StepPlan {
  struct Step {
    std::string name;
    // Its defaults are resolved as for any submission.
    v1::JobSpec spec;
    // It gets only the threads that the other steps leave idle.
    bool filler = false;
  };

  // Jobs to start.
  std::vector<Step> steps;
  // Engines to register. One whose name is registered already is passed over.
  std::vector<v1::NamedEngine> engines;
  bool done = false;
};

// A job has units, which workers compute, and then steps, which are other jobs. Either may be
// missing. Its state depends only on its spec, the units folded and the steps noted, so it can be
// rebuilt from the store. One thread at a time uses it, mostly the scheduler's: no call but the
// constructor, RunSlowWork(), Save(), Restore() and WriteTree() may take more than a few
// milliseconds.
class Job {
 public:
  explicit Job(v1::JobSpec spec) : spec_(std::move(spec)) {}
  virtual ~Job() = default;

  // How many units can be planned now, or `wanted` if that is fewer. It may make their openings.
  virtual uint64_t Plannable(uint64_t wanted) { return std::min(wanted, Horizon()); }
  // For units that can be planned and have not been folded. It gives the same whenever it is asked.
  virtual void Plan(Range /*units*/, v1::Batch& /*task*/) const {}
  virtual v1::Needs Needs() const { return {}; }
  // About how many units there will be in all.
  virtual uint64_t ExpectedUnits() const { return 0; }
  // For an adaptive job: one past the last unit that the results so far let it plan.
  virtual uint64_t Horizon() const { return ExpectedUnits(); }
  // For an adaptive job: the setting that limits how many units can be out at once.
  virtual std::string WindowSetting() const { return fmt::format("--lag {}", spec_.lag()); }
  // Whether a stopping rule may end it long before ExpectedUnits().
  virtual bool MayStopEarly() const { return false; }
  virtual bool HasAllUnits() const { return folded() >= ExpectedUnits(); }
  // Whether it goes on if this engine cannot be built. Its units are then folded as `unbuilt`.
  virtual bool CanDoWithout(uint32_t /*engine*/) const { return false; }
  // Takes the result of unit folded().
  void Fold(const v1::UnitSummary& unit);

  // Work that must be done before the next Fold(), and is too slow for the scheduler's thread.
  virtual bool HasSlowWork() const { return false; }
  virtual void RunSlowWork() {}

  // Takes the latest status of one of its steps.
  void NoteStep(v1::JobStatus step);
  bool has_cancelled_step() const { return has_cancelled_step_; }
  // Called once it has all its units, and again whenever a step has ended. `seconds` is how long it
  // has run. The steps that it starts are the record of its decisions.
  virtual StepPlan PlanSteps(double /*seconds*/) { return {.done = true}; }

  // How many threads the cluster has as it plans. Only a job that goes by the clock may use this.
  void set_cluster_threads(uint64_t threads) { cluster_threads_ = threads; }

  // Fills in the counts, progress, headline, result, warnings and product.
  void Describe(v1::JobStatus& status) const;
  // Gives the pages of the opening tree that it grows, in order. Returns false if it grows none.
  virtual bool WriteTree(TreePageSink /*take*/) { return false; }

  // All that folding has changed.
  void Save(std::ostream& bytes);
  // For a job that has folded nothing. After an error it is of no use.
  absl::Status Restore(std::istream& bytes);

  const v1::JobSpec& spec() const { return spec_; }
  uint64_t folded() const { return folded_; }
  // Not OK once its results show that it cannot go on.
  const absl::Status& failure() const { return failure_; }

 protected:
  virtual void FoldUnit(const v1::UnitSummary& /*unit*/) {}
  // Lists the fields that folding changes.
  virtual void Transfer(Checkpoint& /*checkpoint*/) {}
  // A step has been noted as done.
  virtual void OnStepDone() {}
  virtual void Report(v1::JobStatus& status) const = 0;

  void Fail(absl::Status failure) { failure_ = std::move(failure); }
  void Warn(std::string warning) { warnings_.push_back(std::move(warning)); }

  // Null if it has not been started.
  const v1::JobStatus* FindStep(const std::string& name) const;
  // Null unless it is done.
  const v1::JobStatus* FinishedStep(const std::string& name) const;
  uint64_t cluster_threads() const { return cluster_threads_; }
  uint64_t games_of_steps() const { return games_of_steps_; }
  size_t unfinished_steps() const { return unfinished_steps_; }
  // A step with this job's conditions, openings, seed and place in the queue.
  StepPlan::Step& AddStep(std::string name, StepPlan& plan) const;
  // Registers an engine that this job made from `parent`.
  static void AddEngine(const v1::Engine& engine, const std::string& parent, StepPlan& plan);

 private:
  void TransferAll(Checkpoint& checkpoint);

  v1::JobSpec spec_;
  uint64_t folded_ = 0;
  absl::Status failure_;
  std::vector<std::string> warnings_;
  std::map<std::string, v1::JobStatus> steps_;
  uint64_t cluster_threads_ = 0;
  uint64_t games_of_steps_ = 0;
  size_t unfinished_steps_ = 0;
  bool has_cancelled_step_ = false;
};

}  // namespace sumito
