// A fit, in a process of its own so that it can neither stall the coordinator nor take it down.
#pragma once

#include <optional>
#include <string>

#include "coordinator/store/data_directory.h"
#include "core/process/child_process.h"
#include "sumito/v1/store.pb.h"

namespace sumito {

// The hidden command that runs RunStoredFit().
inline constexpr std::string_view kFitCommand = "internal-fit";

class FitProcess {
 public:
  // `program` is the sumito binary.
  FitProcess(std::string program, DataDirectory directory, uint64_t job)
      : program_(std::move(program)), directory_(std::move(directory)), job_(job) {}

  uint64_t job() const { return job_; }

  // Starts the process if need be, and again if it dies. Gives the output once there is one.
  const std::optional<v1::FitOutput>& Poll();
  double Progress() const;

 private:
  std::string program_;
  DataDirectory directory_;
  uint64_t job_;
  std::optional<ChildProcess> child_;
  int starts_ = 0;
  std::optional<v1::FitOutput> output_;
};

// The child's side: reads one snapshot of the store, fits, and leaves the output in the scratch
// folder.
absl::Status RunStoredFit(const DataDirectory& directory, uint64_t job);

}  // namespace sumito
