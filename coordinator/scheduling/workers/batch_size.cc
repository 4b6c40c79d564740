#include "coordinator/scheduling/workers/batch_size.h"

#include <algorithm>
#include <cmath>

namespace sumito {
namespace {

// Batches grow longer where the cluster would send more than this.
constexpr double kBatchesPerSecond = 500;
// They also grow with a job's age, to this. Each costs a commit, and the workers' caches a refill.
// A job of higher priority may have to wait for two.
constexpr double kLongBatchSeconds = 3;

// How many units an adaptive job lets be out.
uint64_t WindowOf(const LiveJob& job) {
  const uint64_t horizon = job.ledger->logic().Horizon();
  return horizon - std::min(job.ledger->folded(), horizon);
}

}  // namespace

uint64_t BatchSize(const WorkerSession& worker, const LiveJob& job, uint64_t first, uint64_t places,
                   bool idle) {
  // A unit that may have killed a worker goes out alone, to find which one it was.
  if (job.dispatch.suspects.Contains(first)) return 1;
  if (job.spec().batch_units() > 0) return job.spec().batch_units();

  const Job& logic = job.ledger->logic();
  const auto speed = job.dispatch.worker_seconds_per_unit.find(worker.hello.instance());
  const bool measured = speed != job.dispatch.worker_seconds_per_unit.end();
  const uint64_t left = logic.Horizon() - std::min(logic.Horizon(), first);
  // The last units wait for an idle thread, rather than behind a busy one. So do all those of a
  // narrow window, which moves on only as fast as its slowest unit comes back.
  if (!idle && (!measured || left < places || (job.adaptive && WindowOf(job) < 6 * places)))
    return 0;
  if (!measured) return 1;

  const double played = static_cast<double>(first) * speed->second / static_cast<double>(places);
  const double seconds = std::max(std::clamp(played / 4, kBatchSeconds, kLongBatchSeconds),
                                  static_cast<double>(places) / kBatchesPerSecond);
  // A test that may stop at any moment grows its batches with its length, to keep the surplus
  // small.
  const uint64_t spread = logic.MayStopEarly() ? std::min(left, first) : left;
  const uint64_t fair =
      job.adaptive ? WindowOf(job) / (4 * places) : (spread + 3 * places - 1) / (3 * places);
  return std::clamp<uint64_t>(std::min(fair, static_cast<uint64_t>(seconds / speed->second)), 1,
                              kMaxBatchUnits);
}

void NoteSpeed(const WorkerSession& worker, LiveJob& job, uint64_t units, double seconds) {
  if (units == 0 || !(seconds > 1e-9 && seconds < 1e7)) return;
  const double measured = seconds / static_cast<double>(units);
  // A full batch is believed outright; one game says little about the next.
  const auto learn = [&](double& estimate) {
    estimate = estimate == 0 ? measured : std::lerp(estimate, measured, units >= 4 ? 0.7 : 0.3);
  };
  learn(job.dispatch.worker_seconds_per_unit[worker.hello.instance()]);
  learn(job.dispatch.seconds_per_unit);
}

}  // namespace sumito
