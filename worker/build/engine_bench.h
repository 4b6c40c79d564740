// `ENGINE bench`: a fixed search whose count of nodes identifies a version, as OpenBench has it.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/process/mutex.h"
#include "sumito/v1/worker.pb.h"
#include "worker/players/player_pool.h"

namespace sumito {

// Either is 0 if the engine did not say.
struct EngineBench {
  uint64_t nodes = 0;
  uint64_t nodes_per_second = 0;
};

// The last figures in the output, as in "123 nodes 45 nps" or "Nodes searched: 123".
EngineBench ParseBench(std::string_view output);

// `engine` is confined, and has no arguments of its own.
absl::StatusOr<EngineBench> RunEngineBench(Program engine, const std::atomic<bool>& abort);

// Runs each built engine's bench once on this machine. Thread-safe.
class BenchChecks {
 public:
  BenchChecks(FileCache& files, const PlayerPolicy& policy) : files_(files), policy_(policy) {}

  // Fails if an engine counts other nodes here than where it was built. Scales the batch's clocks,
  // if it has a speed reference with a bench.
  absl::Status CheckAndScale(v1::Batch& batch, const std::atomic<bool>& abort);

 private:
  struct Entry {
    Mutex mutex;
    std::optional<EngineBench> bench ABSL_GUARDED_BY(mutex);
  };

  absl::StatusOr<EngineBench> Measure(const v1::ExternalEngine& engine,
                                      const std::atomic<bool>& abort);

  FileCache& files_;
  const PlayerPolicy& policy_;
  Mutex mutex_;
  std::map<std::string, Entry> entries_ ABSL_GUARDED_BY(mutex_);  // By the engine's files.
};

}  // namespace sumito
