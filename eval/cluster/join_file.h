// The file that tells a worker or a client how to reach a coordinator.
#pragma once

#include <string>
#include <string_view>

#include "core/status/status.h"
#include "sumito/v1/worker.pb.h"

namespace sumito {

// A running coordinator keeps the owner's join file under this name in its data directory.
inline constexpr std::string_view kOwnerJoinFile = "coordinator.join";
// And this one for the workers on its own machine, with a token that can do no more than work.
inline constexpr std::string_view kLocalWorkerJoinFile = "local-worker.join";

absl::StatusOr<v1::JoinFile> ReadJoinFile(const std::string& path);
// Readable by its owner alone.
absl::Status WriteJoinFile(const std::string& path, v1::JoinFile join);

struct Address {
  std::string host;  // An IPv6 address keeps its brackets.
  int port = 0;

  // "host:port", or ":port" or "port" for loopback.
  static absl::StatusOr<Address> Parse(std::string_view text);

  bool IsLoopback() const;
  bool IsWildcard() const { return host == "0.0.0.0" || host == "[::]"; }
  std::string ToString() const { return fmt::format("{}:{}", host, port); }
};

}  // namespace sumito
