#include "coordinator/scheduling/jobs/job_saver.h"

#include "coordinator/catalog/trees/job_rows.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr size_t kMaxSavesInWrite = 64;
constexpr uint64_t kMaxSavedBytesInWrite = 1 << 20;

}  // namespace

JobSaver::JobSaver(Database& database, Environment& environment, JobBoard& board,
                   JobLifecycle& lifecycle)
    : database_(database), environment_(environment), board_(board), lifecycle_(lifecycle) {
  // If this cannot be written, the next coordinator tries again.
  database_
      .Write([&] {
        AbandonBulkWrite(database_, 0);
        return absl::OkStatus();
      })
      .IgnoreError();
  has_garbage_ = HasGarbage(database_);
}

void JobSaver::NoteProgress(const LiveJob& job) {
  for (const LiveJob* next = &job; next != nullptr; next = next->parent)
    changed_.insert(next->id());
}

void JobSaver::SaveChanged() {
  std::erase_if(changed_, [&](uint64_t id) {
    LiveJob* job = board_.Find(id);
    if (job == nullptr || job->ending) return true;
    if (!job->has_logic() || IsSaving(*job)) return false;
    const bool due = job->ledger->IsCheckpointDue();
    Begin(*job, due, due);
    return true;
  });
}

// A job that may go on keeps a checkpoint, and so starts again at once.
void JobSaver::SaveLast(LiveJob& job) {
  const bool may_go_on = !IsFinished(job.ending->state) || KindOf(job.spec()).extend != nullptr;
  Begin(job, may_go_on && job.ledger != nullptr && job.ledger->HasFoldedSinceCheckpoint(),
        /*with_tree=*/true);
}

void JobSaver::Begin(LiveJob& job, bool with_checkpoint, bool with_tree) {
  const auto save = std::make_shared<Save>(Save{job.ref(), job.ending.has_value()});
  if (job.ledger != nullptr) {
    for (const uint64_t step : job.steps)
      job.ledger->logic().NoteStep(board_.Describe(*board_.Find(step)));
  }
  save->status = job.stored.status;
  save->status.set_seconds(job.clock.Seconds(environment_.Now()));
  saving_.insert(job.load);
  const auto make = [=, ledger = job.ledger, unique = environment_.RandomNumber(),
                     store = database_.path()] {
    if (ledger == nullptr) return;
    Job& logic = ledger->logic();
    RowSpool rows = SpoolJobRows(logic, store, with_checkpoint, with_tree);
    if (with_checkpoint || rows.has_tree())
      save->bulk.emplace(save->job.id, unique, logic.folded(), std::move(rows));
    DescribeWith(logic, save->status);
  };
  board_.Lend(job, Lane::kAdvanceJobs, make, [this, save](LiveJob& back) {
    if (save->bulk) back.ledger->NoteCheckpoint(save->status.units(), save->bulk->bytes());
    ready_.push_back(save);
  });
}

void JobSaver::WriteSlice(Save& save) {
  const LiveJob* job = board_.Find(save.job);
  if (job == nullptr) {
    if (save.bulk && save.bulk->has_begun()) AbandonBulkWrite(database_, save.bulk->id());
    return;
  }
  if (save.bulk) save.bulk->WriteSlice(database_);
  if (!save.is_last_slice()) return;
  job->UpdateCopy(save.status);
  if (save.is_last) {
    const LiveJob::Ending& ending = *job->ending;
    save.status.set_state(ending.state);
    save.status.set_error(ToUtf8(MessageOf(ending.failure)));
    save.status.set_bad_input(absl::IsInvalidArgument(ending.failure));
    lifecycle_.RegisterEngines(job->id(), ending.engines);
    if (IsFinished(ending.state) && KindOf(job->spec()).extend == nullptr)
      DropCheckpoint(database_, job->id());
  }
  SaveJob(database_, {save.status, job->stored.key});
}

void JobSaver::OnSaved(Save& save) {
  saving_.erase(save.job.load);
  LiveJob* job = board_.Find(save.job);
  if (job == nullptr) return;
  board_.Wake(*job);
  if (!save.is_last) return;
  job->stored.status = std::move(save.status);
  lifecycle_.Finish(*job);
}

// The next slice waits for this, so that no commit finds megabytes of the log to move.
void JobSaver::FlushLog() {
  flushing_ = true;
  environment_.Offload(
      Lane::kAdvanceJobs, [&environment = environment_] { environment.FlushStoreLog(); },
      [this] { flushing_ = false; });
}

absl::Status JobSaver::WriteSome() {
  if (!has_work()) return absl::OkStatus();
  size_t count = 0;
  uint64_t bytes = 0;
  bool garbage_left = false;
  SUMITO_RETURN_IF_ERROR(database_.Write([&] {
    while (count < std::min(ready_.size(), kMaxSavesInWrite) && bytes < kMaxSavedBytesInWrite) {
      Save& save = *ready_[count++];
      WriteSlice(save);
      bytes += save.status.result().value().size() + (save.bulk ? save.bulk->bytes() : 0);
    }
    SweepGarbage(database_);
    garbage_left = HasGarbage(database_);
    return absl::OkStatus();
  }));
  if (bytes >= kMaxSavedBytesInWrite || garbage_left) FlushLog();
  if (std::exchange(has_garbage_, garbage_left) && !garbage_left) board_.NoteChange();
  for (; count > 0; --count) {
    std::shared_ptr<Save> save = std::move(ready_.front());
    ready_.pop_front();
    if (save->is_last_slice() || board_.Find(save->job) == nullptr) {
      OnSaved(*save);
      if (save->bulk) environment_.Offload(Lane::kAdvanceJobs, [freed = std::move(save)] {}, {});
    } else {
      save->bulk->NextSlice();
      ready_.push_back(std::move(save));
    }
  }
  return absl::OkStatus();
}

absl::Status JobSaver::SaveStatuses() {
  return database_.Write([&] {
    for (const uint64_t id : changed_) {
      if (LiveJob* job = board_.Find(id); job != nullptr && job->has_logic())
        SaveJob(database_, {board_.Describe(*job), job->stored.key});
    }
    return absl::OkStatus();
  });
}

}  // namespace sumito
