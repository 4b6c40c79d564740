// The worker processes that a coordinator runs on its own machine.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "coordinator/running/live_job.h"
#include "core/process/child_process.h"

namespace sumito {

// For the scheduler's thread alone: the processes end when that thread does.
class LocalWorkers {
 public:
  // `program` is the sumito binary.
  LocalWorkers(std::string program, std::string data_directory)
      : program_(std::move(program)), data_directory_(std::move(data_directory)) {}

  // Has at least this many from now on.
  void Want(size_t count);
  // Replaces any that have ended.
  void Supervise();
  void Clear();

  // Whether a worker that holds the owner's token and has this name is one of these.
  bool Owns(const std::string& name) const;

 private:
  struct Slot {
    std::optional<ChildProcess> process;
    Clock::time_point started;
  };

  std::string program_;
  std::string data_directory_;
  std::vector<Slot> slots_;
};

}  // namespace sumito
