// The life of jobs: starting, pausing, resuming and ending them.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "coordinator/catalog/uploads.h"
#include "coordinator/running/fit_process.h"
#include "coordinator/running/live_job.h"
#include "sumito/v1/control.pb.h"

namespace sumito {

// For the scheduler's thread alone. Each change is stored before it takes effect, so one that
// cannot be stored does not happen.
class JobBoard {
 public:
  struct Hooks {
    // A job is about to leave the board, or to be rebuilt.
    std::function<void(LiveJob&)> on_unload;
    // Whether a job that has all its results must wait for checks on them.
    std::function<bool(LiveJob&)> is_held;
  };

  JobBoard(Database& database, Uploads& uploads, DataDirectory directory, std::string program,
           Hooks hooks)
      : database_(database),
        uploads_(uploads),
        directory_(std::move(directory)),
        program_(std::move(program)),
        hooks_(std::move(hooks)) {}

  absl::StatusOr<v1::JobStatus> Submit(const v1::SubmitRequest& request);
  absl::StatusOr<v1::JobStatus> Change(const v1::ChangeJobRequest& request);
  // Resumes the jobs that an earlier coordinator left running.
  void ResumeInterrupted();

  // Ends the jobs that are complete or have failed, runs fits, and lets `train` start its next
  // steps.
  absl::Status Advance();
  // Stores how far each job has got, in the caller's transaction.
  void Checkpoint();

  // Removes a worker's units from every unfinished job, and marks finished jobs that used them.
  absl::Status VoidUnitsBy(const std::string& worker);

  // Null unless the job is running here.
  LiveJob* Find(uint64_t id);
  const std::map<uint64_t, std::unique_ptr<LiveJob>>& jobs() const { return jobs_; }
  v1::JobStatus Describe(LiveJob& job);
  bool is_fitting() const { return fit_.has_value(); }
  // Rises whenever a job starts or stops.
  uint64_t changes() const { return changes_; }

 private:
  absl::Status Load(StoredJob stored);
  void Unload(uint64_t id);
  absl::Status Resume(uint64_t id);
  // Leaves a job, and its unfinished children, in `state`. `also` adds to the transaction.
  absl::Status Stop(v1::JobStatus status, v1::JobState state,
                    const std::function<void()>& also = {});
  absl::Status Fail(LiveJob& job, const absl::Status& failure);
  absl::Status Delete(uint64_t id);
  absl::Status AdvanceUnits(LiveJob& job);
  absl::Status AdvanceFit(LiveJob& job);
  absl::Status AdvanceTraining(LiveJob& job);
  void RegisterProduct(const v1::JobStatus& status);
  std::vector<v1::JobStatus> ChildrenOf(uint64_t id);

  Database& database_;
  Uploads& uploads_;
  DataDirectory directory_;
  std::string program_;
  Hooks hooks_;
  std::map<uint64_t, std::unique_ptr<LiveJob>> jobs_;
  std::optional<FitProcess> fit_;  // One at a time; the others wait.
  uint64_t changes_ = 0;
};

}  // namespace sumito
