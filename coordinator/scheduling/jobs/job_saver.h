// Writing down how far jobs have got: their statuses, checkpoints and trees.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <set>

#include "coordinator/scheduling/jobs/job_lifecycle.h"
#include "coordinator/store/bulk_writes.h"

namespace sumito {

// What is to be saved is made on another thread, and written here a slice in each turn.
class JobSaver {
 public:
  JobSaver(Database& database, Environment& environment, JobBoard& board, JobLifecycle& lifecycle);

  // The job has changed since it was last saved.
  void NoteProgress(const LiveJob& job);
  // Starts to save those jobs.
  void SaveChanged();
  // Starts the last save of a job that is ending, after which it leaves the board.
  void SaveLast(LiveJob& job);
  bool IsSaving(const LiveJob& job) const { return saving_.contains(job.load); }

  // Writes a little of what is ready, and removes a little garbage. An error changes nothing.
  absl::Status WriteSome();
  // For a coordinator that is stopping: the statuses alone, at once.
  absl::Status SaveStatuses();

  // Rows may have been left that nothing refers to.
  void NoteGarbage() { has_garbage_ = true; }
  bool has_garbage() const { return has_garbage_; }
  bool has_work() const { return !flushing_ && (!ready_.empty() || has_garbage_); }

 private:
  struct Save {
    JobRef job;
    bool is_last = false;
    v1::JobStatus status;
    std::optional<BulkWrite> bulk;

    bool is_last_slice() const { return !bulk || bulk->is_last_slice(); }
  };

  void Begin(LiveJob& job, bool with_checkpoint, bool with_tree);
  void WriteSlice(Save& save);
  void OnSaved(Save& save);
  void FlushLog();

  Database& database_;
  Environment& environment_;
  JobBoard& board_;
  JobLifecycle& lifecycle_;
  std::set<uint64_t> changed_;  // By id.
  std::set<uint64_t> saving_;   // By LiveJob::load.
  std::deque<std::shared_ptr<Save>> ready_;
  bool has_garbage_;
  bool flushing_ = false;
};

}  // namespace sumito
