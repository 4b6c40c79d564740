#include "coordinator/scheduling/local_workers.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <csignal>

#include "core/process/machine.h"

namespace sumito {

void LocalWorkers::Want(size_t count) {
  if (count > slots_.size()) slots_.resize(count);
  Supervise();
}

void LocalWorkers::Supervise() {
  for (Slot& slot : slots_) {
    if (const std::optional<int> exit = slot.process ? slot.process->Poll() : std::nullopt) {
      spdlog::warn("a local worker {}; starting another", DescribeExit(*exit));
      slot.process.reset();
    }
    if (slot.process || Clock::now() - slot.started < std::chrono::milliseconds(300)) continue;
    slot.started = Clock::now();
    absl::StatusOr<ChildProcess> child =
        ChildProcess::Start({.program = program_,
                             .arguments = {"sumito", "worker", "--data", data_directory_,
                                           "--threads", "1", "--log-level", "warning"},
                             .output_path = "/dev/null"});
    if (child.ok()) {
      slot.process = *std::move(child);
    } else {
      spdlog::warn("{}", MessageOf(child.status()));
    }
  }
}

void LocalWorkers::Clear() {
  for (const Slot& slot : slots_) {
    if (slot.process) slot.process->Signal(SIGKILL);
  }
  slots_.clear();
}

bool LocalWorkers::Owns(const std::string& name) const {
  return std::ranges::any_of(slots_, [&](const Slot& slot) {
    return slot.process && name == ProcessName(slot.process->pid());
  });
}

}  // namespace sumito
