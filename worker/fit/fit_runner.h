// The runner for fits: it fetches the data, watches the fit's process and passes on its
// checkpoints.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "core/status/status.h"
#include "sumito/v1/worker.pb.h"
#include "worker/players/cache_space.h"

namespace sumito {

struct FitRunnerOptions {
  // The sumito binary.
  std::string program = "/proc/self/exe";
  // Shards stay here until they have been unused for a day. Each fit has a folder in it too.
  std::string directory;
  // The cache that `directory` is part of, which may remove them sooner.
  CacheSpace cache;
  // The coordinator is on this machine, so its files can be read where they are.
  bool shares_files = false;
  // Passes on a file in pieces. Unavailable means that the connection is down.
  std::function<absl::Status(const std::string& hash,
                             absl::FunctionRef<absl::Status(std::string_view)> take)>
      download;
};

// `stop` abandons the fit, and the result is then empty. A problem is reported in its `error`.
v1::BatchResult RunFit(const v1::Batch& batch, const FitRunnerOptions& options,
                       absl::FunctionRef<bool()> stop,
                       absl::FunctionRef<void(double share, std::string_view checkpoint)> report);

}  // namespace sumito
