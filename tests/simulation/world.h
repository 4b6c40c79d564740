// The real scheduler, job kinds and store, in virtual time. Everything follows from one seed.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "coordinator/report/json.h"
#include "coordinator/scheduling/scheduler.h"
#include "core/random/random.h"

namespace sumito {

class SimulatedWorker;

// The chance of each fault for a message or a write, and how late a late message can be.
struct FaultRates {
  double lose = 0;
  double repeat = 0;
  double delay = 0;
  double max_delay_seconds = 5;
  double fail_write = 0;
};

struct WorkerTraits {
  uint32_t threads = 1;
  uint64_t memory_mb = 0;
  // It says what a worker of the first release says.
  bool released = false;
  // Nothing but a restart of the coordinator ever goes wrong for it.
  bool reliable = false;
  // Spoils a result before it is sent.
  std::function<void(v1::BatchResult&)> lie;
  // Whether starting this batch kills it.
  std::function<bool(const v1::Batch&)> dies_of;
};

class World final : private Environment {
 public:
  explicit World(uint64_t seed, SchedulerOptions options = {});
  ~World() override;

  double seconds() const { return seconds_; }
  Random& random() { return random_; }
  void After(double seconds, std::function<void()> event);
  // Returns whether `done` came to hold, which is asked four times a virtual second.
  bool RunUntil(const std::function<bool()>& done, double patience_seconds);
  void Run(double seconds) {
    RunUntil([] { return false; }, seconds);
  }
  // Returns whether every job has left the board.
  bool RunJobs(double patience_seconds);

  // The coordinator loses all but its store, and comes back after a while.
  void Crash(double seconds_down);
  // Null while it is down.
  Scheduler* scheduler() { return coordinator_ != nullptr ? &coordinator_->scheduler : nullptr; }
  // Runs `work` as the scheduler's thread would, unless the coordinator has crashed since `life`.
  void OnScheduler(uint64_t life, const std::function<void(Scheduler&)>& work);
  uint64_t life() const { return life_; }

  // An engine is a name, then any ",key=value".
  absl::StatusOr<uint64_t> Submit(const v1::JobSpec& spec, const std::vector<std::string>& engines,
                                  const std::string& request_id = "");
  absl::Status Change(uint64_t job, v1::ChangeJobRequest::Change change);
  v1::JobStatus Status(uint64_t job);
  // Its report, without what depends on time or on other jobs.
  Json Answer(uint64_t job);
  Database& database() { return *database_; }
  absl::StatusOr<std::string> File(const std::string& hash);
  uint64_t writes() const { return writes_; }

  SimulatedWorker& AddWorker(WorkerTraits traits = {});
  const std::vector<std::unique_ptr<SimulatedWorker>>& workers() const { return workers_; }

  FaultRates faults;
  // How long a game takes at the limit that the job began with, give or take a half.
  double game_seconds = 0.3;
  uint64_t nodes_of_such_a_game = 0;  // 0 if the limit makes no difference.
  double fit_seconds_per_game = 0.01;
  // The threads' time that has gone into tasks.
  double busy_seconds = 0;
  // What the workers have seen the coordinator do wrong.
  std::vector<std::string> violations;

 private:
  struct Coordinator {
    Uploads uploads;
    TaskFiles files;
    Scheduler scheduler;

    Coordinator(World& world, const SchedulerOptions& options)
        : files(world.folder_), scheduler(world, *world.database_, uploads, files, options) {}
  };

  Instant Now() override;
  int64_t UnixSeconds() override { return static_cast<int64_t>(seconds_) + 1; }
  uint64_t RandomNumber() override { return random_.Next(); }
  void Offload(Lane lane, std::function<void()> work, std::function<void()> then) override;
  absl::Status ReadStore(absl::FunctionRef<absl::Status(Database&)> read) override;
  const std::atomic<bool>& stopping() const override { return never_; }

  void Start();
  void TurnSoon();
  void Tick(uint64_t life);

  Random random_;
  SchedulerOptions options_;
  std::string folder_;
  std::atomic<bool> never_ = false;
  double seconds_ = 0;
  std::multimap<double, std::function<void()>> events_;
  std::unique_ptr<Database> database_;
  uint64_t writes_ = 0;
  std::unique_ptr<Coordinator> coordinator_;
  uint64_t life_ = 0;
  bool turn_due_ = false;
  std::vector<std::unique_ptr<SimulatedWorker>> workers_;
};

// A spec whose games are a few plies long, so that thousands take a moment to play.
v1::JobSpec QuickSpec(uint64_t seed = 1);

}  // namespace sumito
