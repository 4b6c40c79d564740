// All that the scheduler takes from the world: time, chance, other threads and other processes. A
// simulation passes in its own.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "coordinator/store/database.h"
#include "sumito/v1/worker.pb.h"

namespace sumito {

using Instant = std::chrono::steady_clock::time_point;

inline double SecondsBetween(Instant from, Instant to) {
  return std::chrono::duration<double>(to - from).count();
}

// Work waits only behind other work in its own lane.
enum class Lane : uint8_t { kCheckResults, kAdvanceJobs, kLoadJobs };

class Environment {
 public:
  virtual ~Environment() = default;

  virtual Instant Now() = 0;
  virtual int64_t UnixSeconds() = 0;
  // One that nobody can guess.
  virtual uint64_t RandomNumber() = 0;

  // Runs `work` off the scheduler's thread, and then `then` on it. Either may be dropped when the
  // coordinator stops.
  virtual void Offload(Lane lane, std::function<void()> work, std::function<void()> then) = 0;
  // These two are for such work. `read` sees one snapshot of the store.
  virtual absl::Status ReadStore(absl::FunctionRef<absl::Status(Database&)> read) = 0;
  virtual const std::atomic<bool>& stopping() const = 0;
  // So is this. It moves the write-ahead log into the store, which some commit would otherwise do.
  virtual void FlushStoreLog() {}

  // Whether a worker that joined through the data directory is one of the coordinator's own
  // processes.
  virtual bool IsLocalWorker(const std::string& /*name*/) { return false; }
  virtual void ReplaceLocalWorker(const std::string& /*name*/) {}
  // No attached worker meets these needs, but a local one might.
  virtual void ProvideLocalWorker(const v1::Needs& /*needs*/) {}
};

}  // namespace sumito
