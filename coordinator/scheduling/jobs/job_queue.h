// The order in which jobs that may have units to issue get workers.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "coordinator/scheduling/jobs/live_job.h"

namespace sumito {

// A higher priority goes first. Within one, a user's job and its steps count as one family, and
// families split the workers' time by their shares. Within a family the oldest step goes first, and
// fillers last.
class JobQueue {
 public:
  void Add(LiveJob& job);
  void Remove(const LiveJob& job);
  // For a job that leaves the board.
  void Forget(const LiveJob& job);

  // For work that has been issued.
  void Charge(const LiveJob& job, double seconds);

  bool empty() const { return order_.empty(); }
  // `matches` must not change the queue.
  LiveJob* FindFirst(absl::FunctionRef<bool(LiveJob&)> matches) const;

 private:
  struct Family {
    int32_t priority = 0;
    double share_used = 0;  // Seconds of work issued, divided by its share.
    std::map<std::pair<bool, uint64_t>, LiveJob*> ready;
  };
  using Place = std::tuple<int64_t, double, uint64_t>;

  static Place PlaceOf(uint64_t root, const Family& family) {
    return {-int64_t{family.priority}, family.share_used, root};
  }

  absl::flat_hash_map<uint64_t, Family> families_;  // By the user's job.
  std::set<Place> order_;                           // Those with a job that is ready.
  std::map<int32_t, double> share_reached_;         // By priority.
};

}  // namespace sumito
