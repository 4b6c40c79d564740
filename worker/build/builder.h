// Building an engine from its source.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sumito/v1/play.pb.h"
#include "worker/players/file_cache.h"
#include "worker/sandbox/sandbox.h"

namespace sumito {

struct Builder {
  const Sandbox& sandbox;
  // Each build has a folder of its own in here.
  std::string directory;
  FetchFile fetch;
  // Takes a file that was built, and returns its hash.
  std::function<absl::StatusOr<std::string>(std::string_view bytes)> keep;

  // A source that does not build gives a Build with an error. A status is this machine's fault.
  absl::StatusOr<v1::Build> Run(const v1::Source& source, uint32_t threads,
                                const std::atomic<bool>& abort) const;
};

// As in Hello.
std::string MachinePlatform();
std::string MachineKind();
std::vector<std::string> BuildToolsOf(const Sandbox& sandbox);

}  // namespace sumito
