#include "tests/simulation/simulated_worker.h"

#include <algorithm>
#include <fstream>

#include "eval/fit/fit.h"
#include "eval/models/weights.h"
#include "worker/client/worker.h"
#include "worker/play/batch_runner.h"

namespace sumito {
namespace {

constexpr double kNetworkSeconds = 0.0005;
constexpr double kHeartbeatSeconds = 2;

uint32_t SlotsOfBatch(const v1::Batch& batch) { return std::max(1U, batch.slots()); }

// One set of players serves every simulated worker, since they run one at a time.
struct SharedPlayers {
  World* world = nullptr;
  FileCache files{"", [this](const std::string& hash) { return world->File(hash); }};
  PlayerPool players{files, {.level = SupportedSimdLevels().back()}};
};

}  // namespace

class SimulatedWorker::Connection final : public WorkerLink,
                                          public std::enable_shared_from_this<Connection> {
 public:
  explicit Connection(SimulatedWorker& worker) : life(worker.world_.life()), worker_(worker) {}

  void ReadNext() override {}
  void Send(v1::CoordinatorMessage message) override {
    for (const uint64_t lease : message.acknowledged()) worker_.CheckStored(lease);
    worker_.Carry(shared_from_this(), [self = shared_from_this(), message = std::move(message)] {
      if (self->worker_.connection_ == self) self->worker_.Receive(message);
    });
  }
  void Close(const absl::Status& status) override {
    open = false;
    worker_.world_.After(kNetworkSeconds, [self = shared_from_this(), status] {
      if (self->worker_.connection_ != self) return;
      absl::IsPermissionDenied(status) ? self->worker_.Kill() : self->worker_.CutConnection();
    });
  }
  const std::string& token_name() const override { return token_name_; }

  const uint64_t life;
  bool open = true;

 private:
  SimulatedWorker& worker_;
  std::string token_name_;
};

SimulatedWorker::SimulatedWorker(World& world, const std::string& name, std::string folder,
                                 WorkerTraits traits)
    : world_(world),
      folder_(std::move(folder)),
      traits_(std::move(traits)),
      free_slots_(traits_.threads) {
  static const v1::Hello kHello = MakeHello({.name = "simulated"});
  hello_ = kHello;
  hello_.set_name(name);
  hello_.set_instance(world.random().Next());
  hello_.set_threads(traits_.threads);
  hello_.set_memory_mb(traits_.memory_mb);
  hello_.set_allow_external(true);
  if (traits_.released) hello_.clear_abilities();
  world_.After(0, [this] { Connect(); });
}

bool SimulatedWorker::is_connected() const { return connection_ != nullptr && connection_->open; }

// A liar waits for the reliable workers, since a worker that plays alone is never audited.
void SimulatedWorker::Connect() {
  if (!alive_ || connection_ != nullptr) return;
  const auto is_missing = [](const auto& w) { return w->traits().reliable && !w->is_connected(); };
  if (world_.scheduler() == nullptr || world_.seconds() < frozen_until_ ||
      (traits_.lie && std::ranges::any_of(world_.workers(), is_missing))) {
    return world_.After(0.1 + world_.random().Uniform(), [this] { Connect(); });
  }
  connection_ = std::make_shared<Connection>(*this);
  world_.OnScheduler(connection_->life, [&](Scheduler& scheduler) {
    v1::WorkerMessage first;
    *first.mutable_hello() = hello_;
    scheduler.OnOpened(connection_);
    scheduler.OnMessage(connection_, first);
  });
  for (auto& [lease, result] : unacknowledged_) {
    result.sent = world_.seconds();
    Send(result.message);
  }
  Heartbeat(connection_);
}

void SimulatedWorker::Heartbeat(const ConnectionPtr& connection) {
  if (connection_ != connection) return;
  v1::WorkerMessage message;
  message.set_heartbeat(true);
  Send(message);
  world_.After(kHeartbeatSeconds, [this, connection] { Heartbeat(connection); });
}

void SimulatedWorker::CutConnection() {
  const ConnectionPtr cut = std::exchange(connection_, nullptr);
  if (cut == nullptr) return;
  waiting_.clear();
  std::vector<uint64_t> fits;
  for (const auto& [lease, task] : running_) {
    if (task.batch.has_fit()) fits.push_back(lease);
  }
  for (const uint64_t lease : fits) Stop(lease);
  world_.After(world_.random().Uniform() * 0.2, [this, cut] {
    world_.OnScheduler(cut->life, [&](Scheduler& scheduler) { scheduler.OnClosed(cut); });
  });
  world_.After(0.05 + world_.random().Uniform() * 0.5, [this] { Connect(); });
}

void SimulatedWorker::Freeze(double seconds) { frozen_until_ = world_.seconds() + seconds; }

void SimulatedWorker::Kill() {
  alive_ = false;
  while (!running_.empty()) Stop(running_.begin()->first);
  CutConnection();
}

void SimulatedWorker::Carry(const ConnectionPtr& connection, const std::function<void()>& arrive) {
  Random& random = world_.random();
  const FaultRates faults = traits_.reliable ? FaultRates() : world_.faults;
  if (random.Uniform() < faults.lose) {
    return world_.After(random.Uniform() * faults.max_delay_seconds, [this, connection] {
      if (connection_ == connection) CutConnection();
    });
  }
  for (int copies = random.Uniform() < faults.repeat ? 2 : 1; copies > 0; --copies) {
    const double late = random.Uniform() < faults.delay ? faults.max_delay_seconds : 0;
    world_.After(
        std::max(0.0, frozen_until_ - world_.seconds()) + kNetworkSeconds + late * random.Uniform(),
        arrive);
  }
}

void SimulatedWorker::Send(const v1::WorkerMessage& message) {
  if (connection_ == nullptr) return;
  Carry(connection_, [this, connection = connection_, message] {
    world_.OnScheduler(connection->life,
                       [&](Scheduler& scheduler) { scheduler.OnMessage(connection, message); });
  });
}

void SimulatedWorker::Receive(const v1::CoordinatorMessage& message) {
  waiting_.insert(waiting_.end(), message.batches().begin(), message.batches().end());
  for (const uint64_t lease : message.acknowledged()) unacknowledged_.erase(lease);
  for (const uint64_t lease : message.revoked()) {
    std::erase_if(waiting_, [&](const v1::Batch& batch) { return batch.lease().id() == lease; });
    Stop(lease);
  }
  StartTasks();
}

// A result that the coordinator acknowledges is on disk, unless its job has no use for it.
void SimulatedWorker::CheckStored(uint64_t lease) {
  const auto found = unacknowledged_.find(lease);
  if (found == unacknowledged_.end() || traits_.lie) return;
  const v1::BatchResult& result = found->second.message.result();
  const LiveJob* job = world_.scheduler()->board().Find(result.lease().job());
  if (job == nullptr || job->ledger == nullptr || !job->takes_results() ||
      job->stored.key != result.lease().job_key() ||
      SecondsBetween(Instant(), job->loaded_at) - 1000 + 2 * world_.faults.max_delay_seconds >
          found->second.sent) {
    return;
  }
  for (uint64_t unit = result.lease().first_unit(), end = unit + result.units_size(); unit < end;
       ++unit) {
    if (world_.database().Number(
            "SELECT first_unit + units FROM batches WHERE job = ?1 AND first_unit <= ?2 ORDER BY "
            "first_unit DESC LIMIT 1",
            job->id(), unit) <= unit) {
      world_.violations.push_back(
          fmt::format("unit {} of job {} was acknowledged, and is not stored", unit, job->id()));
    }
  }
}

void SimulatedWorker::StartTasks() {
  while (alive_ && !waiting_.empty() && SlotsOfBatch(waiting_.front()) <= free_slots_) {
    v1::Batch batch = std::move(waiting_.front());
    waiting_.pop_front();
    if (!running_.contains(batch.lease().id())) Start(std::move(batch));
  }
}

void SimulatedWorker::Start(v1::Batch batch) {
  const uint64_t lease = batch.lease().id();
  ++tasks_started_;
  if (batch.announce()) {
    v1::WorkerMessage message;
    message.set_started(lease);
    Send(message);
  }
  if (traits_.dies_of && traits_.dies_of(batch)) {
    world_.After(0.01, [this] { Kill(); });
    alive_ = false;
    return;
  }
  v1::WorkerMessage message;
  v1::BatchResult& result = *message.mutable_result() = batch.has_fit() ? Fit(batch) : Play(batch);
  if (traits_.lie) traits_.lie(result);
  free_slots_ -= SlotsOfBatch(batch);
  running_[lease] = {std::move(batch), world_.seconds()};
  max_running_ = std::max(max_running_, running_.size());
  const double seconds = result.seconds();
  world_.After(seconds, [this, lease, message = std::move(message)] {
    if (!Stop(lease)) return;
    unacknowledged_[lease] = {message, world_.seconds()};
    Send(message);
    StartTasks();
  });
}

std::optional<SimulatedWorker::Running> SimulatedWorker::Stop(uint64_t lease) {
  auto task = running_.extract(lease);
  if (task.empty()) return std::nullopt;
  free_slots_ += SlotsOfBatch(task.mapped().batch);
  world_.busy_seconds +=
      SlotsOfBatch(task.mapped().batch) * (world_.seconds() - task.mapped().since);
  return std::move(task.mapped());
}

v1::BatchResult SimulatedWorker::Play(const v1::Batch& batch) {
  static SharedPlayers shared;
  shared.world = &world_;
  const std::atomic<bool> never = false;
  v1::BatchResult result = RunBatch(batch, shared.players, never, never);
  // Real times would make the same seed store other bytes.
  for (v1::UnitResult& unit : *result.mutable_units()) {
    for (v1::GameRecord& game : *unit.mutable_games()) game.clear_efforts();
  }
  const double depth = world_.nodes_of_such_a_game == 0
                           ? 1
                           : static_cast<double>(batch.conditions().limit().nodes()) /
                                 static_cast<double>(world_.nodes_of_such_a_game);
  double seconds = 0.001;
  for (const v1::UnitResult& unit : result.units()) {
    for (int game = 0; game < std::max(1, unit.games_size()); ++game)
      seconds += world_.game_seconds * depth * (0.5 + world_.random().Uniform());
  }
  result.set_seconds(seconds);
  return result;
}

// Its checkpoints are sent at even steps of its virtual time.
v1::BatchResult SimulatedWorker::Fit(const v1::Batch& batch) {
  v1::BatchResult result;
  *result.mutable_lease() = batch.lease();
  result.set_seconds(0.001);
  FitContext context = {.rules = Variant::Of(batch.conditions().rules())->rules,
                        .settings = batch.fit().settings(),
                        .seed = batch.seed(),
                        .level = SupportedSimdLevels().back(),
                        .scratch_directory = folder_};
  context.settings.set_threads(1);
  std::vector<std::string> paths;
  uint64_t games = 0;
  for (const v1::DataShard& shard : batch.fit().data()) {
    const absl::StatusOr<std::string> bytes = world_.File(shard.hash());
    if (!bytes.ok()) return result;
    std::ofstream(paths.emplace_back(folder_ + "/" + shard.hash())) << *bytes;
    games +=
        MeasureDataFile(paths.back(), *context.rules, context.settings).value_or(FitSize()).games;
  }
  v1::WeightsFile initial;
  if (!batch.fit().initial().empty()) {
    const absl::StatusOr<std::string> bytes = world_.File(batch.fit().initial());
    if (!bytes.ok()) return result;
    context.initial = &(initial = *DecodeWeights(*bytes));
  }
  const std::string checkpoint =
      batch.fit().checkpoint().empty() ? "" : world_.File(batch.fit().checkpoint()).value_or("");
  context.checkpoint = checkpoint;
  fits_resumed_ += checkpoint.empty() ? 0 : 1;
  std::vector<std::string> checkpoints;
  context.save_checkpoint = [&](std::string bytes) {
    checkpoints.push_back(std::move(bytes));
    return absl::OkStatus();
  };
  const absl::StatusOr<Fitted> fitted = FitFiles(context, paths);
  result.set_error(MessageOf(fitted.status()));
  if (!fitted.ok()) return result;
  result.mutable_fit()->set_weights(EncodeWeights(fitted->weights));
  *result.mutable_fit()->mutable_report() = fitted->report;
  result.set_seconds(0.001 + world_.fit_seconds_per_game * static_cast<double>(games));
  for (size_t i = 0; i < checkpoints.size(); ++i) {
    v1::WorkerMessage message;
    v1::TaskProgress& progress = *message.mutable_progress();
    progress.set_lease(batch.lease().id());
    progress.set_share(static_cast<double>(i + 1) / static_cast<double>(checkpoints.size() + 1));
    progress.set_checkpoint_bytes(checkpoints[i].size());
    progress.set_checkpoint(std::move(checkpoints[i]));
    world_.After(result.seconds() * progress.share(), [this, message] {
      if (running_.contains(message.progress().lease())) Send(message);
    });
  }
  return result;
}

}  // namespace sumito
