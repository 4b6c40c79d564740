#include "coordinator/control/local_workers.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <csignal>

#include "core/process/machine.h"

namespace sumito {
namespace {

constexpr std::chrono::milliseconds kRestartAfter{300};
constexpr std::chrono::milliseconds kCheckEvery{100};
// Starting a process takes a millisecond or more.
constexpr int kMaxStartsAtOnce = 4;

}  // namespace

bool LocalWorkers::Slot::IsNamed(const std::string& name) const {
  return process && name == ProcessName(process->pid());
}

void LocalWorkers::Want(uint32_t threads) {
  for (; threads_ + width_ <= threads; threads_ += width_) slots_.push_back({width_});
  next_check_ = {};
}

void LocalWorkers::Provide(const v1::Needs& needs) {
  if (std::ranges::count(needs.abilities(), v1::FITS) > 0) {
    if (slots_.empty()) slots_.push_back({.fits_only = true});
    next_check_ = {};
    return;
  }
  const uint64_t memory = std::max<uint64_t>(1, UsableMemoryBytes() >> 20);
  const uint64_t width = std::max<uint64_t>(needs.timed() ? needs.threads() : 1,
                                            (needs.memory_mb() * threads_ + memory - 1) / memory);
  if (width > width_ && width <= threads_) Regroup(static_cast<uint32_t>(width));
}

// The old workers deliver the games in hand first.
void LocalWorkers::Regroup(uint32_t width) {
  for (Slot& slot : slots_) {
    if (!slot.process) continue;
    slot.process->Signal(SIGTERM);
    draining_.push_back(*std::move(slot.process));
  }
  width_ = width;
  slots_ = std::vector<Slot>(threads_ / width);
  for (Slot& slot : slots_) slot.threads = width;
  slots_.back().threads += threads_ % width;
}

void LocalWorkers::Replace(const std::string& name) {
  for (const Slot& slot : slots_) {
    if (slot.IsNamed(name)) slot.process->Signal(SIGKILL);
  }
}

void LocalWorkers::Start(Slot& slot) const {
  const uint64_t memory = (UsableMemoryBytes() >> 20) * slot.threads / std::max(threads_, 1U);
  Launch launch = {.program = program_,
                   .arguments = {"sumito", "worker", "--data", data_directory_, "--threads",
                                 std::to_string(slot.threads), "--memory",
                                 std::to_string(std::max<uint64_t>(1, memory)), "--fit-threads",
                                 std::to_string(UsableCores()), "--log-level", "warning"},
                   .output_path = "/dev/null"};
  if (slot.fits_only) launch.arguments.emplace_back("--fits-only");
  absl::StatusOr<ChildProcess> child = ChildProcess::Start(launch);
  if (child.ok()) {
    slot.process = *std::move(child);
  } else {
    spdlog::warn("{}", MessageOf(child.status()));
  }
}

bool LocalWorkers::Supervise(Instant now) {
  if (now < next_check_) return false;
  next_check_ = now + kCheckEvery;
  std::erase_if(draining_, [](ChildProcess& process) { return process.Poll().has_value(); });
  int starts = 0;
  for (Slot& slot : slots_) {
    if (const std::optional<int> exit = slot.process ? slot.process->Poll() : std::nullopt) {
      spdlog::warn("a local worker {}; starting another", DescribeExit(*exit));
      slot.process.reset();
    }
    if (slot.process || now - slot.started < kRestartAfter || !draining_.empty()) continue;
    if (++starts > kMaxStartsAtOnce) {
      next_check_ = {};
      return true;
    }
    slot.started = now;
    Start(slot);
  }
  return false;
}

void LocalWorkers::Clear() {
  for (const Slot& slot : slots_) {
    if (slot.process) slot.process->Signal(SIGKILL);
  }
  slots_.clear();
  draining_.clear();
  threads_ = 0;
}

bool LocalWorkers::Owns(const std::string& name) const {
  return std::ranges::any_of(slots_, [&](const Slot& slot) { return slot.IsNamed(name); });
}

}  // namespace sumito
