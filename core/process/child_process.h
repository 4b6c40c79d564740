// Starting and ending a child process.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/status/status.h"

namespace sumito {

struct Launch {
  // The file to run. Empty means arguments[0].
  std::string program;
  std::vector<std::string> arguments;
  // NAME=value, added to this process's environment.
  std::vector<std::string> environment;
  // Files for the child's output. Empty shares this process's.
  std::string output_path;
  std::string error_path;
  // It stays in this process's group, and so can ask for a password at the terminal.
  bool foreground = false;
};

// The child usually has a process group of its own, so that a terminal's Ctrl-C reaches only its
// parent. It is killed when this object is destroyed, or when the thread that started it ends in
// any way.
class ChildProcess {
 public:
  static absl::StatusOr<ChildProcess> Start(const Launch& launch);

  ChildProcess(ChildProcess&& other) noexcept
      : pid_(std::exchange(other.pid_, 0)), status_(other.status_) {}
  ChildProcess& operator=(ChildProcess&& other) noexcept {
    std::swap(pid_, other.pid_);
    std::swap(status_, other.status_);
    return *this;
  }
  ~ChildProcess();

  pid_t pid() const { return pid_; }
  void Signal(int signal) const;

  // The exit status, or 128 plus the signal that killed it, once it has ended.
  std::optional<int> Poll();
  int Wait();

 private:
  explicit ChildProcess(pid_t pid) : pid_(pid) {}

  void Reap(int options);

  pid_t pid_;
  std::optional<int> status_;
};

// For execve(): pointers into `strings`, and a null.
std::vector<char*> NullTerminated(std::vector<std::string>& strings);

// Undoes the signal mask and the ignored signals that a child would inherit. Safe after a fork.
void RestoreSignals();

// From waitpid()'s status to the form that Poll() gives, and from that to words.
int ExitStatusOf(int wait_status);
std::string DescribeExit(int exit_status);

}  // namespace sumito
