// The jobs that are running here, and which of them need looking at.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>

#include "coordinator/scheduling/jobs/job_queue.h"
#include "coordinator/scheduling/jobs/live_job.h"

namespace sumito {

// For the scheduler's thread alone, like all of this folder.
class JobBoard {
 public:
  explicit JobBoard(Environment& environment) : environment_(environment) {}

  // A step's parent is on the board before it, and stays until after it.
  LiveJob& Add(StoredJob stored);
  void Remove(LiveJob& job);
  // Forgets its logic, and all that other threads are doing for it.
  void Unload(LiveJob& job);

  // Null unless the job is running here.
  LiveJob* Find(uint64_t id) const;
  LiveJob* Find(JobRef ref) const;
  const std::map<uint64_t, std::unique_ptr<LiveJob>>& jobs() const { return jobs_; }

  // Gives the job's logic to `work` on another thread. Afterwards `then` runs on this one, unless
  // the job has been unloaded.
  void Lend(LiveJob& job, Lane lane, std::function<void()> work,
            std::function<void(LiveJob&)> then);

  // These run the clocks of the job and of those that started it.
  void StartClock(LiveJob& job);
  void StopClock(LiveJob& job);

  // Brings its stored status up to date, as far as its logic is here to ask.
  const v1::JobStatus& Describe(LiveJob& job);

  // Something has happened that may let the job advance.
  void Wake(const LiveJob& job) { awake_.insert(job.id()); }
  std::set<uint64_t> TakeAwake() { return std::exchange(awake_, {}); }
  bool has_awake() const { return !awake_.empty(); }

  // It may have units to issue.
  void Offer(LiveJob& job);
  // Something has changed that may let the queued jobs issue more.
  void OfferAgain() { offered_ = true; }
  // For a user's job. Its steps go by it.
  void SetPriority(LiveJob& job, int32_t priority);
  JobQueue& queue() { return queue_; }
  JobQueue& long_task_queue() { return long_task_queue_; }
  // Whether a job has been offered since this was last asked.
  bool TakeOffered() { return std::exchange(offered_, false); }

  // Rises whenever there is news for someone who waits for a job.
  uint64_t changes() const { return changes_; }
  void NoteChange() { ++changes_; }

 private:
  Environment& environment_;
  std::map<uint64_t, std::unique_ptr<LiveJob>> jobs_;
  std::set<uint64_t> awake_;
  JobQueue queue_;
  JobQueue long_task_queue_;
  bool offered_ = false;
  uint64_t loads_ = 0;
  uint64_t changes_ = 0;
};

}  // namespace sumito
