#include "tests/simulation/world.h"

#include <spdlog/spdlog.h>

#include <cstdlib>
#include <filesystem>

#include "coordinator/report/job_report.h"
#include "core/files/files.h"
#include "core/text/strings.h"
#include "eval/engines/built_in.h"
#include "eval/engines/engine_files.h"
#include "tests/simulation/simulated_worker.h"

namespace sumito {
namespace {

// Results that come within this time share a commit.
constexpr double kTurnSeconds = 0.002;

void EraseIncidentals(Json& json) {
  if (json.is_object()) {
    for (const char* key : {"job", "seconds", "positions_per_second"}) json.erase(key);
  }
  if (!json.is_structured()) return;
  for (Json& part : json) EraseIncidentals(part);
}

}  // namespace

World::World(uint64_t seed, SchedulerOptions options)
    : random_(seed),
      options_(options),
      folder_(std::filesystem::temp_directory_path() / ("sumito-" + SecretHex(8))),
      database_(*Database::Open(":memory:", /*writable=*/true)) {
  spdlog::set_level(std::getenv("SUMITO_SEED") != nullptr ? spdlog::level::info
                                                          : spdlog::level::off);
  std::filesystem::create_directory(folder_);
  if (!UpgradeStore(*database_).ok()) std::abort();
  database_->set_commit_guard([this] {
    ++writes_;
    return random_.Uniform() < faults.fail_write ? Failure("the disk is full") : absl::OkStatus();
  });
  Start();
}

World::~World() {
  events_.clear();
  coordinator_.reset();
  std::filesystem::remove_all(folder_);
}

Instant World::Now() {
  return Instant(std::chrono::duration_cast<Instant::duration>(
      std::chrono::duration<double>(seconds_ + 1000)));
}

void World::After(double seconds, std::function<void()> event) {
  events_.emplace(seconds_ + seconds, std::move(event));
}

bool World::RunUntil(const std::function<bool()>& done, double patience_seconds) {
  for (const double end = seconds_ + patience_seconds; seconds_ < end;) {
    if (done()) return true;
    const double until = std::min(end, seconds_ + 0.25);
    while (!events_.empty() && events_.begin()->first <= until) {
      auto event = events_.extract(events_.begin());
      seconds_ = event.key();
      event.mapped()();
    }
    seconds_ = until;
  }
  return done();
}

bool World::RunJobs(double patience_seconds) {
  return RunUntil([this] { return scheduler() != nullptr && scheduler()->board().jobs().empty(); },
                  patience_seconds);
}

void World::Start() {
  coordinator_ = std::make_unique<Coordinator>(*this, options_);
  scheduler()->lifecycle().ResumeInterrupted();
  Tick(life_);
}

void World::Crash(double seconds_down) {
  if (coordinator_ == nullptr) return;
  ++life_;
  turn_due_ = false;
  coordinator_.reset();
  for (const auto& worker : workers_) worker->CutConnection();
  After(seconds_down, [this] { Start(); });
}

void World::Tick(uint64_t life) {
  OnScheduler(life, [&](Scheduler&) { After(0.25, [this, life] { Tick(life); }); });
}

void World::TurnSoon() {
  if (std::exchange(turn_due_, true)) return;
  After(kTurnSeconds, [this, life = life_] {
    if (life != life_) return;
    turn_due_ = false;
    if (scheduler()->Turn()) TurnSoon();
  });
}

void World::OnScheduler(uint64_t life, const std::function<void(Scheduler&)>& work) {
  if (life != life_ || scheduler() == nullptr) return;
  work(*scheduler());
  TurnSoon();
}

// Other threads take their time, and finish in any order.
void World::Offload(Lane /*lane*/, std::function<void()> work, std::function<void()> then) {
  const auto delay = [this] {
    return random_.Uniform() * (random_.Uniform() < faults.delay ? 1 : 0.001);
  };
  After(delay(), [=, this, life = life_, work = std::move(work), then = std::move(then)] {
    if (life != life_) return;
    work();
    if (then) After(delay(), [=, this] { OnScheduler(life, [&](Scheduler&) { then(); }); });
  });
}

absl::Status World::ReadStore(absl::FunctionRef<absl::Status(Database&)> read) {
  return database_->Read([&] { return read(*database_); });
}

absl::StatusOr<uint64_t> World::Submit(const v1::JobSpec& spec,
                                       const std::vector<std::string>& engines,
                                       const std::string& request_id) {
  if (scheduler() == nullptr) return absl::UnavailableError("the coordinator is down");
  v1::SubmitRequest request;
  *request.mutable_spec() = spec;
  for (const std::string& text : engines) {
    v1::EngineRequest& engine = *request.add_engines();
    for (const std::string_view part : Split(text, ',')) {
      const std::vector<std::string_view> sides = Split(part, '=');
      sides.size() == 1 ? engine.set_name(std::string(part))
                        : AddSetting(*engine.mutable_overrides(), sides[0], sides[1]);
    }
  }
  SUMITO_ASSIGN_OR_RETURN(v1::JobSpec resolved,
                          ResolveSubmission(*database_, coordinator_->uploads, request));
  TurnSoon();
  return scheduler()->lifecycle().Submit(std::move(resolved), request_id);
}

absl::Status World::Change(uint64_t job, v1::ChangeJobRequest::Change change) {
  if (scheduler() == nullptr) return absl::UnavailableError("the coordinator is down");
  v1::ChangeJobRequest request;
  request.set_id(job);
  request.set_change(change);
  TurnSoon();
  return scheduler()->Change(request);
}

v1::JobStatus World::Status(uint64_t job) {
  LiveJob* live = scheduler() != nullptr ? scheduler()->board().Find(job) : nullptr;
  return live != nullptr ? scheduler()->Describe(*live) : *ReadJob(*database_, job);
}

Json World::Answer(uint64_t job) {
  Json report = ReportOf(Status(job));
  EraseIncidentals(report);
  return report;
}

absl::StatusOr<std::string> World::File(const std::string& hash) {
  if (coordinator_ == nullptr) return absl::UnavailableError("the coordinator is down");
  const TaskFiles::Hold held = coordinator_->files.Find(hash);
  if (held == nullptr) return coordinator_->uploads.Read(*database_, hash);
  return held->shard.path().empty() ? held->bytes : ReadBytes(held->shard.path(), kMaxFileBytes);
}

SimulatedWorker& World::AddWorker(WorkerTraits traits) {
  return *workers_.emplace_back(std::make_unique<SimulatedWorker>(
      *this, fmt::format("w{}", workers_.size()), folder_, std::move(traits)));
}

v1::JobSpec QuickSpec(uint64_t seed) {
  v1::JobSpec spec;
  spec.set_seed(seed);
  spec.mutable_conditions()->mutable_limit()->set_nodes(12);
  spec.mutable_conditions()->mutable_adjudication()->set_material(4);
  spec.mutable_conditions()->mutable_adjudication()->set_plies(24);
  return spec;
}

}  // namespace sumito
