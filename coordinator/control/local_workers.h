// The worker processes that a coordinator runs on its own machine.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "coordinator/scheduling/environment.h"
#include "core/process/child_process.h"

namespace sumito {

// For the scheduler's thread alone: the processes end when that thread does.
class LocalWorkers {
 public:
  // `program` is the sumito binary.
  LocalWorkers(std::string program, std::string data_directory)
      : program_(std::move(program)), data_directory_(std::move(data_directory)) {}

  // Has at least this many threads from now on, each a process of its own unless games need more.
  void Want(uint32_t threads);
  // Joins the threads into fewer processes, if one would then be big enough. For a fit, starts a
  // worker that does nothing else.
  void Provide(const v1::Needs& needs);
  // Kills one, which Supervise() then replaces.
  void Replace(const std::string& name);
  // Starts a few of those that are missing. Returns whether there are more.
  bool Supervise(Instant now);
  void Clear();

  // Whether a worker that joined through the data directory and has this name is one of these.
  bool Owns(const std::string& name) const;

 private:
  struct Slot {
    uint32_t threads = 1;
    bool fits_only = false;
    std::optional<ChildProcess> process;
    Instant started;

    bool IsNamed(const std::string& name) const;
  };

  void Regroup(uint32_t width);
  void Start(Slot& slot) const;

  std::string program_;
  std::string data_directory_;
  uint32_t threads_ = 0;
  uint32_t width_ = 1;
  std::vector<Slot> slots_;
  std::vector<ChildProcess> draining_;
  Instant next_check_;
};

}  // namespace sumito
