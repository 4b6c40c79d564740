// Training data as it is named on the command line: files, pipes and stored jobs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/status/status.h"

namespace sumito {

// The N of "job:N".
std::optional<uint64_t> JobNamedBy(const std::string& source);

// A fit reads its data more than once, and in another process, so what comes through a pipe is
// copied into the data directory. The copies go with this, unless a job may still need them.
class PipeCopies {
 public:
  explicit PipeCopies(std::string data_directory) : data_directory_(std::move(data_directory)) {}
  PipeCopies(const PipeCopies&) = delete;
  PipeCopies& operator=(const PipeCopies&) = delete;
  ~PipeCopies();

  // An absolute path that gives the same bytes each time.
  absl::StatusOr<std::string> Rereadable(const std::string& path);
  // Leaves the copies, and says where.
  void Keep();

 private:
  std::string data_directory_;
  std::vector<std::string> copies_;
};

}  // namespace sumito
