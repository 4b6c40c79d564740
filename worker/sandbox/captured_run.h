// Running a program to its end, with a deadline, and keeping the end of what it prints.
#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <string_view>

#include "core/status/status.h"
#include "worker/uai/guarded_process.h"

namespace sumito {

struct CapturedRun {
  // As ChildProcess gives it.
  int exit_status = 0;
  bool timed_out = false;
  // From both of its streams.
  std::string output;
};

// `input` is short, and all that the program can read. Unavailable if `abort` is set meanwhile.
absl::StatusOr<CapturedRun> RunCaptured(const Program& program, std::chrono::seconds patience,
                                        std::string_view input = "",
                                        const std::atomic<bool>* abort = nullptr);

}  // namespace sumito
