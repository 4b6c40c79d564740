// Finding a unit that kills the workers that start it, so that its job fails and not the cluster.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "coordinator/scheduling/workers/lease_table.h"

namespace sumito {

// Units that were out when a worker vanished go out again one at a time, and their workers say when
// they start. A worker that comes back had only lost its connection, and is no evidence.
class CrashWatch {
 public:
  CrashWatch(JobBoard& board, LeaseTable& leases, const Roster& roster)
      : board_(board), leases_(leases), roster_(roster) {}

  // Takes back a departing worker's leases. If it `vanished`, one of them may have killed it.
  void Dismiss(WorkerSession& worker, bool vanished, Instant now);
  void NoteReturn(uint64_t instance);

  // The jobs that must fail, and why.
  std::vector<std::pair<LiveJob*, absl::Status>> Judge(Instant now);

 private:
  struct Suspect {
    JobRef job;
    std::map<uint64_t, Instant>
        lost;  // By instance: the workers that started it, and when they went.
    // Its last lease, kept back from others until it is clear whether those workers are dead.
    std::optional<LeaseRecord> withheld;
  };

  JobBoard& board_;
  LeaseTable& leases_;
  const Roster& roster_;
  std::map<std::pair<uint64_t, uint64_t>, Suspect> suspects_;  // By the job's load, and the unit.
};

}  // namespace sumito
