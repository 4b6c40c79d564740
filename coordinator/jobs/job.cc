#include "coordinator/jobs/job.h"

#include <algorithm>
#include <istream>
#include <ostream>

#include "coordinator/jobs/checkpoint.h"

namespace sumito {

void Job::Fold(const v1::UnitSummary& unit) {
  ++folded_;
  FoldUnit(unit);
}

void Job::NoteStep(v1::JobStatus step) {
  const auto [entry, added] = steps_.try_emplace(step.step());
  v1::JobStatus& known = entry->second;
  games_of_steps_ += step.games() - known.games();
  unfinished_steps_ -= !added && known.state() != v1::DONE ? 1 : 0;
  unfinished_steps_ += step.state() != v1::DONE ? 1 : 0;
  has_cancelled_step_ = has_cancelled_step_ || step.state() == v1::CANCELLED;
  known = std::move(step);
  if (known.state() == v1::DONE) OnStepDone();
}

const v1::JobStatus* Job::FindStep(const std::string& name) const {
  const auto found = steps_.find(name);
  return found == steps_.end() ? nullptr : &found->second;
}

const v1::JobStatus* Job::FinishedStep(const std::string& name) const {
  const v1::JobStatus* step = FindStep(name);
  return step != nullptr && step->state() == v1::DONE ? step : nullptr;
}

StepPlan::Step& Job::AddStep(std::string name, StepPlan& plan) const {
  StepPlan::Step& step = plan.steps.emplace_back();
  step.name = std::move(name);
  *step.spec.mutable_conditions() = spec_.conditions();
  *step.spec.mutable_openings() = spec_.openings();
  step.spec.set_seed(spec_.seed());
  step.spec.set_priority(spec_.priority());
  if (spec_.has_submitter()) step.spec.set_submitter(spec_.submitter());
  step.spec.set_share(spec_.share());
  step.spec.set_batch_units(spec_.batch_units());
  return step;
}

void Job::AddEngine(const v1::Engine& engine, const std::string& parent, StepPlan& plan) {
  v1::NamedEngine& named = plan.engines.emplace_back();
  *named.mutable_engine() = engine;
  named.set_parent(parent);
}

void Job::Describe(v1::JobStatus& status) const {
  status.set_units(folded_);
  status.set_games(games_of_steps_);
  status.mutable_warnings()->Assign(warnings_.begin(), warnings_.end());
  status.clear_product();
  Report(status);
  status.set_progress(std::clamp(status.progress(), 0.0, 1.0));
}

void Job::TransferAll(Checkpoint& checkpoint) {
  absl::StatusCode code = failure_.code();
  std::string message = MessageOf(failure_);
  checkpoint(folded_, warnings_, code, message);
  failure_ = absl::Status(code, message);
  Transfer(checkpoint);
}

void Job::Save(std::ostream& bytes) {
  cereal::BinaryOutputArchive archive(bytes);
  archive(kCheckpointVersion);
  Checkpoint checkpoint(archive);
  TransferAll(checkpoint);
}

absl::Status Job::Restore(std::istream& bytes) {
  try {
    cereal::BinaryInputArchive archive(bytes);
    uint32_t version = 0;
    archive(version);
    if (version != kCheckpointVersion) return Failure("the checkpoint has version {}", version);
    Checkpoint fields(archive);
    TransferAll(fields);
  } catch (const std::exception& error) {
    return Failure("the checkpoint cannot be read: {}", error.what());
  }
  return bytes.peek() == EOF ? absl::OkStatus() : Failure("the checkpoint has bytes left over");
}

}  // namespace sumito
