// A job that this coordinator is running.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "coordinator/running/unit_ledger.h"

namespace sumito {

using Clock = std::chrono::steady_clock;

inline double SecondsBetween(Clock::time_point from, Clock::time_point to) {
  return std::chrono::duration<double>(to - from).count();
}

struct LiveJob {
  StoredJob stored;
  std::unique_ptr<UnitLedger> ledger;  // Null for `fit` and `train`.
  Clock::time_point resumed;
  double seconds_before = 0;
  // Set to end the job as failed.
  absl::Status failure;
  // Why it is not moving, for those who watch it.
  std::string waiting;
  // For `train`: one of its jobs has ended since it last planned.
  bool replan = true;
  // For `explore`: the size of the last snapshot.
  uint64_t saved_units = 0;

  // The dispatcher's notes.
  double seconds_per_unit = 0;     // Over all workers; 0 until one reports.
  double share_used = 0;           // Seconds of work issued, divided by the job's share.
  std::vector<RangeSet> reissued;  // The units that have been issued again once, twice and so on.
  RangeSet suspects;               // Units that were out when a worker vanished.
  std::map<uint64_t, std::set<uint64_t>>
      deaths;  // For a unit, the workers that started it and vanished.
  std::map<uint64_t, absl::Status> refusals;  // Why a worker could not play this job.

  uint32_t AttemptAt(uint64_t unit) const {
    return 1 + static_cast<uint32_t>(std::ranges::count_if(
                   reissued, [&](const RangeSet& units) { return units.Contains(unit); }));
  }

  void NoteReissue(Range range) {
    const size_t times = std::min<size_t>(AttemptAt(range.begin), 100);
    reissued.resize(std::max(reissued.size(), times));
    reissued[times - 1].Add(range);
  }

  uint64_t id() const { return stored.status.id(); }
  const v1::JobSpec& spec() const { return stored.status.spec(); }
  double Seconds() const { return seconds_before + SecondsBetween(resumed, Clock::now()); }
};

}  // namespace sumito
