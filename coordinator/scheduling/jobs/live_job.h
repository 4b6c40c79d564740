// A job that this coordinator is running.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "coordinator/catalog/jobs/stored_jobs.h"
#include "coordinator/scheduling/environment.h"

namespace sumito {

// A job's running time, which is while it or one of its steps is being worked on. A gap counts for
// no more than a moment, so time in the queue does not.
class JobClock {
 public:
  void Set(double seconds) { seconds_ = seconds; }
  void Start(Instant now) {
    seconds_ = Seconds(now);
    since_ = now;
    ++running_;
  }
  void Stop(Instant now) {
    seconds_ = Seconds(now);
    since_ = now;
    --running_;
  }

  double Seconds(Instant now) const {
    const double passed = since_ ? SecondsBetween(*since_, now) : 0;
    return seconds_ + (running_ > 0 ? passed : std::min(passed, kMaxGapSeconds));
  }
  bool IsIdle(Instant now) const {
    return running_ == 0 && (!since_ || SecondsBetween(*since_, now) > kMaxGapSeconds);
  }

 private:
  static constexpr double kMaxGapSeconds = 0.25;

  double seconds_ = 0;
  std::optional<Instant> since_;
  int running_ = 0;
};

// What is known of one engine's build for one kind of machine.
struct BuildNote {
  std::string key;
  std::optional<v1::Build> build;
  // While it has none: how many builds had been stored when the store was last asked.
  std::optional<uint64_t> commits_seen;
  int attempts = 0;
};

// What the dispatcher has learnt about a job, since it was last loaded.
struct DispatchNotes {
  std::set<uint64_t> leases;
  double seconds_per_unit = 0;  // Over all workers; 0 until one reports.
  // These three are by the worker's instance.
  absl::flat_hash_map<uint64_t, double> worker_seconds_per_unit;
  absl::flat_hash_map<uint64_t, absl::Status> refusals;
  std::set<uint64_t> audited_workers;
  std::vector<RangeSet> reissued;  // The units that have been issued again once, twice and so on.
  RangeSet suspects;               // Units that were out when a worker vanished.
  // How far its long task has got, and where another attempt would begin.
  double task_progress = 0;
  TaskFiles::Hold task_checkpoint;
  // By engine and kind of machine.
  std::map<std::pair<uint32_t, std::string>, BuildNote> builds;
  size_t build_leases = 0;
  std::string build_wait;

  uint32_t AttemptAt(uint64_t unit) const {
    return 1 + static_cast<uint32_t>(std::ranges::count_if(
                   reissued, [&](const RangeSet& units) { return units.Contains(unit); }));
  }
  void NoteReissue(Range range) {
    const size_t times = std::min<size_t>(AttemptAt(range.begin), 100);
    reissued.resize(std::max(reissued.size(), times));
    reissued[times - 1].Add(range);
  }
};

// Tells a job from what it was before it was last loaded. Work that returns from another thread
// finds its job by this, or finds that it has gone.
struct JobRef {
  uint64_t id = 0;
  uint64_t load = 0;
};

struct LiveJob {
  // How it is to leave the board.
  struct Ending {
    v1::JobState state = v1::PAUSED;
    absl::Status failure;
    std::vector<v1::NamedEngine> engines;  // To register.
  };

  StoredJob stored;  // Its status is the last description.
  std::shared_ptr<const v1::JobSpec> shared_spec;
  LiveJob* parent = nullptr;
  std::set<uint64_t> steps;  // Those on the board.
  JobClock clock;
  bool has_been_issued = false;  // It, or one of its steps.

  uint64_t load = 0;
  Instant loaded_at;
  std::shared_ptr<UnitLedger> ledger;  // Null while it loads, or if it could not.
  bool away = false;                   // Another thread has its logic.
  v1::Needs needs;
  bool adaptive = false;
  bool reproducible = false;
  std::vector<uint32_t> source_engines;  // Those that must be built.
  std::vector<TaskFiles::Hold> files;
  DispatchNotes dispatch;

  std::vector<v1::JobStatus> ended_steps;  // Not yet noted by its logic.
  bool needs_plan = true;
  std::optional<StepPlan> plan;  // Made, but not yet stored.
  std::optional<Ending> ending;

  // Why it has not the threads that it could use, and the roster that this was judged by.
  std::string missing_worker;
  uint64_t roster_seen = 0;
  int ticks_short_of_work = 0;

  uint64_t id() const { return stored.status.id(); }
  JobRef ref() const { return {id(), load}; }
  const v1::JobSpec& spec() const { return *shared_spec; }
  const LiveJob& root() const { return parent != nullptr ? parent->root() : *this; }
  bool has_logic() const { return ledger != nullptr && !away; }
  // For a copy of its status that another thread had: what may have changed meanwhile.
  void UpdateCopy(v1::JobStatus& copy) const {
    copy.set_suspect(stored.status.suspect());
    copy.mutable_spec()->set_priority(spec().priority());
  }
  // Whether workers' results are of any use to it.
  bool takes_results() const { return !ending && (ledger == nullptr || !ledger->ended()); }
  // As in Batch. It is the last engine that is built, which in a test is the base.
  std::optional<uint32_t> speed_reference() const {
    if (source_engines.empty() || spec().conditions().reference_nps() == 0) return std::nullopt;
    return source_engines.back();
  }
  // Its one task takes a worker for a long time.
  bool has_long_task() const { return std::ranges::count(needs.abilities(), v1::FITS) > 0; }
};

}  // namespace sumito
