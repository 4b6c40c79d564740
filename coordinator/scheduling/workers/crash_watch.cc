#include "coordinator/scheduling/workers/crash_watch.h"

#include <algorithm>

namespace sumito {
namespace {

constexpr size_t kMaxDeaths = 3;
// Longer than a worker ever waits between two attempts to connect.
constexpr double kSecondsToPresumeDead = 6;

}  // namespace

void CrashWatch::Dismiss(WorkerSession& worker, bool vanished, Instant now) {
  worker.draining = true;
  const std::vector<uint64_t> held = worker.leases;
  for (size_t i = 0; i < held.size(); ++i) {
    const LeaseRecord lease = *leases_.End(worker, held[i]);
    if (vanished && !lease.is_audit && (i < worker.threads() || lease.started))
      board_.Find(lease.job)->dispatch.suspects.Add(lease.range);
    if (vanished && !lease.is_audit && lease.started) {
      Suspect& suspect = suspects_[{lease.job.load, lease.range.begin}];
      suspect.job = lease.job;
      suspect.lost[worker.hello.instance()] = now;
      if (suspect.lost.size() >= kMaxDeaths) {
        suspect.withheld = lease;
        continue;
      }
    }
    leases_.Release(lease);
  }
}

void CrashWatch::NoteReturn(uint64_t instance) {
  for (auto& [key, suspect] : suspects_) suspect.lost.erase(instance);
}

std::vector<std::pair<LiveJob*, absl::Status>> CrashWatch::Judge(Instant now) {
  std::vector<std::pair<LiveJob*, absl::Status>> failures;
  for (auto next = suspects_.begin(); next != suspects_.end();) {
    auto& [key, suspect] = *next;
    LiveJob* job = board_.Find(suspect.job);
    // A worker's new connection can open before its old one is seen to close.
    std::erase_if(suspect.lost, [&](const auto& lost) { return roster_.IsConnected(lost.first); });
    if (job == nullptr || job->ledger->stored().Contains(key.second)) suspect.lost.clear();
    if (suspect.withheld && suspect.lost.size() < kMaxDeaths) {
      leases_.Release(*suspect.withheld);
      suspect.withheld.reset();
    }
    if (suspect.withheld && std::ranges::all_of(suspect.lost, [&](const auto& lost) {
          return SecondsBetween(lost.second, now) > kSecondsToPresumeDead;
        })) {
      failures.emplace_back(job, Failure("unit {} has killed each of the {} workers that started "
                                         "it, so the job stops instead of the cluster",
                                         key.second, suspect.lost.size()));
    }
    next = suspect.lost.empty() ? suspects_.erase(next) : std::next(next);
  }
  return failures;
}

}  // namespace sumito
