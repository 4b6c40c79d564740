#include "coordinator/scheduling/workers/build_board.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <memory>

#include "coordinator/scheduling/workers/matching.h"
#include "coordinator/store/build_table.h"
#include "eval/engines/sources.h"

namespace sumito {
namespace {

// So that a build that kills its worker does not go round the cluster.
constexpr int kMaxBuildAttempts = 5;

const v1::Source& SourceOf(const LiveJob& job, uint32_t engine) {
  return job.spec().engines(static_cast<int>(engine)).external().source();
}

std::string NameOf(const LiveJob& job, uint32_t engine) {
  return Quote(job.spec().engines(static_cast<int>(engine)).name());
}

std::string BuildKey(const v1::Source& source, const std::string& machine) {
  return BuildHash(source) + machine;
}

std::vector<std::string> MissingTools(const WorkerSession& worker, const v1::Source& source) {
  std::vector<std::string> missing;
  for (const std::string& tool : source.tools()) {
    if (std::ranges::count(worker.hello.tools(), tool) == 0) missing.push_back(tool);
  }
  return missing;
}

// Those with a source.
std::vector<uint32_t> EnginesOfUnit(const LiveJob& job, uint64_t unit) {
  v1::Batch task;
  job.ledger->logic().Plan({unit, unit + 1}, task);
  std::vector<uint32_t> engines(task.units(0).engines().begin(), task.units(0).engines().end());
  std::erase_if(engines, [&](uint32_t engine) { return SourceOf(job, engine).parts().empty(); });
  return engines;
}

}  // namespace

const BuildBoard::Underway* BuildBoard::FindUnderway(const std::string& key) const {
  const auto found = underway_.find(key);
  if (found == underway_.end()) return nullptr;
  const Underway& build = found->second;
  return build.received || leases_.leases().contains(build.lease) ? &build : nullptr;
}

const v1::Build* BuildBoard::Find(const WorkerSession& worker, LiveJob& job, uint32_t engine) {
  BuildNote& note = job.dispatch.builds[{engine, worker.hello.machine()}];
  if (note.build || std::exchange(note.commits_seen, commits_) == commits_)
    return note.build ? &*note.build : nullptr;
  const v1::Source& source = SourceOf(job, engine);
  note.key = BuildKey(source, worker.hello.machine());
  const std::vector<v1::Build> builds = BuildsOf(database_, source);
  database_.TakeError().IgnoreError();
  const auto own = std::ranges::find(builds, worker.hello.machine(), &v1::Build::machine);
  if (own == builds.end()) return nullptr;
  // Whatever made it fail before this job began may have been mended.
  const auto failed = failed_at_.find(note.key);
  if (!own->error().empty() && !job.ledger->logic().CanDoWithout(engine) &&
      (failed == failed_at_.end() || failed->second < job.loaded_at)) {
    return nullptr;
  }
  return &note.build.emplace(WithBenchChecked(*own, source, builds));
}

void BuildBoard::SurveyEngine(const WorkerSession& worker, LiveJob& job, uint32_t engine,
                              Survey& survey) {
  const v1::Build* build = Find(worker, job, engine);
  if (build != nullptr && build->error().empty()) return;
  survey.ready = false;
  const BuildNote& note = job.dispatch.builds[{engine, worker.hello.machine()}];
  if (build != nullptr) {
    if (!job.ledger->logic().CanDoWithout(engine))
      failures_.emplace_back(job.ref(), BuildFailure(NameOf(job, engine), *build));
  } else if (const Underway* underway = FindUnderway(note.key)) {
    job.dispatch.build_wait =
        fmt::format("building {} on {}", NameOf(job, engine), underway->worker);
  } else if (note.attempts >= kMaxBuildAttempts) {
    failures_.emplace_back(job.ref(), Failure("the engine {} was given to workers to build {} "
                                              "times, and none of them finished",
                                              NameOf(job, engine), note.attempts));
  } else if (const auto missing = MissingTools(worker, SourceOf(job, engine)); !missing.empty()) {
    job.dispatch.build_wait = fmt::format("waiting for a worker with {}, to build {}",
                                          Join(missing, " and "), NameOf(job, engine));
  } else if (!survey.to_build) {
    survey.to_build = engine;
  }
}

void BuildBoard::SkipUnbuiltUnits(const WorkerSession& worker, LiveJob& job) {
  const Range next = job.ledger->Unclaimed(kMaxBatchUnits);
  Skipped skipped = {job.ref(), next.begin};
  for (uint64_t unit = next.begin; unit < next.end; ++unit) {
    const std::vector<uint32_t> engines = EnginesOfUnit(job, unit);
    const auto unbuilt = std::ranges::find_if(engines, [&](uint32_t engine) {
      const v1::Build* build = Find(worker, job, engine);
      return build != nullptr && !build->error().empty();
    });
    if (unbuilt == engines.end()) break;
    v1::Unbuilt& record = *skipped.summaries.add_units()->mutable_unbuilt();
    record.set_engine(*unbuilt);
    record.set_reason(Find(worker, job, *unbuilt)->error());
  }
  if (skipped.summaries.units().empty()) return;
  job.ledger->Claim({next.begin, next.begin + skipped.summaries.units_size()});
  skipped_.push_back(std::move(skipped));
}

BuildBoard::Survey BuildBoard::SurveyJob(const WorkerSession& worker, LiveJob& job) {
  Survey survey;
  const size_t failures = failures_.size();
  for (const uint32_t engine : job.source_engines) {
    if (!job.ledger->logic().CanDoWithout(engine)) SurveyEngine(worker, job, engine, survey);
  }
  if (failures_.size() > failures) return {.ready = false};
  if (!survey.ready) return survey;
  SkipUnbuiltUnits(worker, job);
  const Range next = job.ledger->Unclaimed(1);
  if (next.empty()) return {.ready = false};
  for (const uint32_t engine : EnginesOfUnit(job, next.begin))
    SurveyEngine(worker, job, engine, survey);
  return survey;
}

bool BuildBoard::HasTaskFor(const WorkerSession& worker, LiveJob& job) {
  if (job.source_engines.empty()) return true;
  const Survey survey = SurveyJob(worker, job);
  return survey.ready ||
         (survey.to_build && worker.long_task_slots + BuildSlots(worker) <= worker.threads());
}

bool BuildBoard::IssueBuild(WorkerSession& worker, LiveJob& job) {
  const std::optional<uint32_t> engine =
      job.source_engines.empty() ? std::nullopt : SurveyJob(worker, job).to_build;
  job.dispatch.build_wait.clear();
  if (!engine) return false;
  BuildNote& note = job.dispatch.builds[{*engine, worker.hello.machine()}];
  ++note.attempts;
  auto task = std::make_shared<v1::Batch>();
  *task->mutable_build() = SourceOf(job, *engine);
  underway_[note.key] = {leases_.Issue(worker, job, {}, std::move(task), /*is_audit=*/false),
                         worker.name()};
  job.dispatch.build_wait = fmt::format("building {} on {}", NameOf(job, *engine), worker.name());
  spdlog::info("job {} is {}", job.id(), job.dispatch.build_wait);
  return true;
}

Range BuildBoard::Playable(const WorkerSession& worker, LiveJob& job, Range units) {
  if (job.source_engines.empty()) return units;
  const auto is_built = [&](uint32_t engine) {
    const v1::Build* build = Find(worker, job, engine);
    return build != nullptr && build->error().empty();
  };
  if (const std::optional<uint32_t> reference = job.speed_reference();
      reference && !is_built(*reference))
    return {};
  uint64_t end = units.begin;
  while (end < units.end && std::ranges::all_of(EnginesOfUnit(job, end), is_built)) ++end;
  return {units.begin, end};
}

void BuildBoard::Receive(const WorkerSession& worker, const v1::Source& source, v1::Build build) {
  v1::ExternalEngine built;
  *built.mutable_files() = build.files();
  if (build.error().empty() && !CheckEngineFiles(built).ok()) return;
  if (!build.error().empty()) build.clear_files();
  build.set_error(ToUtf8(build.error().substr(0, 2000)));
  build.set_log(ToUtf8(build.log().substr(0, 3 * kMaxBuildLogBytes)));
  build.set_machine(worker.hello.machine());
  build.set_worker(worker.name());
  build.set_created_unix(environment_.UnixSeconds());
  *build.mutable_parts() = source.parts();
  underway_[BuildKey(source, build.machine())].received = true;
  received_.emplace_back(source, std::move(build));
}

absl::Status BuildBoard::Commit() {
  for (; !received_.empty(); received_.pop_back()) {
    const v1::Source& source = received_.back().first;
    const v1::Build& build = received_.back().second;
    const absl::Status status = database_.Write([&]() -> absl::Status {
      for (const v1::EngineFile& file : build.files())
        SUMITO_RETURN_IF_ERROR(uploads_.Keep(database_, file.sha256()));
      SaveBuild(database_, source, build);
      return absl::OkStatus();
    });
    // If its files have not come, it is built again.
    if (!status.ok() && !absl::IsNotFound(status)) return status;
    const std::string key = BuildKey(source, build.machine());
    underway_.erase(key);
    if (!build.error().empty()) failed_at_[key] = environment_.Now();
    ++commits_;
    board_.OfferAgain();
  }
  return absl::OkStatus();
}

// No copy can be made of a batch that is out, since that would need its builds.
void BuildBoard::ForgetBuilds() {
  received_.clear();
  std::erase_if(underway_, [](const auto& entry) { return entry.second.received; });
  for (const auto& [id, job] : board_.jobs()) {
    if (job->source_engines.empty()) continue;
    for (const uint64_t lease : job->dispatch.leases) leases_.leases().at(lease).copied = true;
    job->dispatch.builds.clear();
  }
}

}  // namespace sumito
