// Getting each engine's source built, once for each kind of machine, before its games go there.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "coordinator/catalog/uploads.h"
#include "coordinator/scheduling/workers/lease_table.h"

namespace sumito {

// A job's engines are all built before it plays, except those that it can do without, which are
// built when a unit first has them.
class BuildBoard {
 public:
  // Units that cannot be played. They are claimed, and must be stored like any others.
  struct Skipped {
    JobRef job;
    uint64_t first_unit = 0;
    v1::UnitSummaries summaries;
  };

  BuildBoard(Environment& environment, Database& database, const Uploads& uploads, JobBoard& board,
             LeaseTable& leases)
      : environment_(environment),
        database_(database),
        uploads_(uploads),
        board_(board),
        leases_(leases) {}

  // Whether the worker can play the job's next unit, or build something that it needs.
  bool HasTaskFor(const WorkerSession& worker, LiveJob& job);
  // After that: returns false if there is nothing to build.
  bool IssueBuild(WorkerSession& worker, LiveJob& job);
  // The first of these units, as far as their engines are built for the worker.
  Range Playable(const WorkerSession& worker, LiveJob& job, Range units);

  // The result of a build's lease. One that cannot be true is ignored.
  void Receive(const WorkerSession& worker, const v1::Source& source, v1::Build build);
  // Stores what has been received. After an error it stays queued.
  absl::Status Commit();
  // For when builds have been deleted from the store.
  void ForgetBuilds();

  std::vector<Skipped> TakeSkipped() { return std::exchange(skipped_, {}); }
  std::vector<std::pair<JobRef, absl::Status>> TakeFailures() {
    return std::exchange(failures_, {});
  }
  bool has_work() const { return !skipped_.empty() || !failures_.empty() || !received_.empty(); }

 private:
  struct Underway {
    uint64_t lease = 0;
    std::string worker;
    bool received = false;
  };
  struct Survey {
    bool ready = true;
    std::optional<uint32_t> to_build;
  };

  Survey SurveyJob(const WorkerSession& worker, LiveJob& job);
  // Adds one engine to a survey.
  void SurveyEngine(const WorkerSession& worker, LiveJob& job, uint32_t engine, Survey& survey);
  void SkipUnbuiltUnits(const WorkerSession& worker, LiveJob& job);
  // Null if there is none that the job would take. A wrong bench shows as its error.
  const v1::Build* Find(const WorkerSession& worker, LiveJob& job, uint32_t engine);
  const Underway* FindUnderway(const std::string& key) const;

  Environment& environment_;
  Database& database_;
  const Uploads& uploads_;
  JobBoard& board_;
  LeaseTable& leases_;

  // These two are by recipe and kind of machine.
  std::map<std::string, Underway> underway_;
  std::map<std::string, Instant> failed_at_;
  uint64_t commits_ = 0;
  std::vector<std::pair<v1::Source, v1::Build>> received_;
  std::vector<Skipped> skipped_;
  std::vector<std::pair<JobRef, absl::Status>> failures_;
};

}  // namespace sumito
