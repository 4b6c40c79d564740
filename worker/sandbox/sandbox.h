// Confining someone else's program with bubblewrap.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "core/status/status.h"
#include "worker/uai/guarded_process.h"

namespace sumito {

struct SandboxOptions {
  // The operator has chosen to run everything unconfined.
  bool disabled = false;
  // What a program may read, beyond the system's programs and libraries.
  std::vector<std::string> readable;
  // What it must not see, even inside those.
  std::vector<std::string> hidden;
  uint64_t memory_mb = 4096;  // For each process; 0 is no limit.

  // From SUMITO_NO_SANDBOX and SUMITO_SANDBOX_READ, which reach local workers too.
  static SandboxOptions FromEnvironment();
};

// A confined program has no network, sees no other process, and can write only to its own folder
// and to a private /tmp. Thread-safe.
class Sandbox {
 public:
  static constexpr int kMaxProcesses = 1024;

  explicit Sandbox(SandboxOptions options);

  // `program`'s directory holds these files. It gets a private copy of that folder.
  absl::StatusOr<Program> ForEngine(Program program, const std::vector<std::string>& files) const;
  // It may change its directory, whose parent must be closed to other users.
  absl::StatusOr<Program> ForBuild(Program program) const;

  // Whether a confined program would find this one on its PATH.
  bool HasProgram(std::string_view name) const;

 private:
  // The command up to the mounts that are particular to one program.
  std::vector<std::string> BaseCommand() const;
  absl::StatusOr<Program> Confine(Program program, const std::vector<std::string>& mounts) const;
  Program Wrap(Program program, const std::vector<std::string>& mounts) const;
  absl::Status Probe() const;

  SandboxOptions options_;
  mutable std::once_flag probed_;
  mutable absl::Status usable_;
};

}  // namespace sumito
