#include "core/process/child_process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

namespace sumito {
namespace {

void Redirect(int descriptor, const std::string& path, int flags) {
  if (!path.empty()) dup2(open(path.c_str(), flags | O_CLOEXEC, 0666), descriptor);
}

}  // namespace

std::vector<char*> NullTerminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

void RestoreSignals() {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const int number : {SIGPIPE, SIGXFSZ, SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
}

int ExitStatusOf(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

std::string DescribeExit(int exit_status) {
  const char* name = exit_status > 128 ? sigabbrev_np(exit_status - 128) : nullptr;
  return name != nullptr ? fmt::format("was killed by SIG{}", name)
                         : fmt::format("exited with status {}", exit_status);
}

absl::StatusOr<ChildProcess> ChildProcess::Start(const Launch& launch) {
  std::vector<std::string> arguments = launch.arguments;
  std::vector<std::string> environment = launch.environment;  // The first of a name counts.
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  const std::vector<char*> argv = NullTerminated(arguments);
  const std::vector<char*> envp = NullTerminated(environment);
  const std::string& program = launch.program.empty() ? arguments.front() : launch.program;
  const std::string nothing = "/dev/null";
  const pid_t parent = getpid();
  // Unlike fork(), _Fork() runs no library's handlers. Only async-signal-safe calls may follow it.
  const pid_t pid = _Fork();
  if (pid < 0) return Failure("cannot start {}: {}", program, std::strerror(errno));
  if (pid > 0) return ChildProcess(pid);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(127);
  if (!launch.foreground) setpgid(0, 0);
  RestoreSignals();
  std::signal(SIGTTOU, SIG_IGN);
  Redirect(STDIN_FILENO, nothing, O_RDONLY);
  Redirect(STDOUT_FILENO, launch.output_path, O_WRONLY | O_CREAT | O_APPEND);
  Redirect(STDERR_FILENO, launch.error_path, O_WRONLY | O_CREAT | O_APPEND);
  closefrom(STDERR_FILENO + 1);
  execvpe(program.c_str(), argv.data(), envp.data());
  _exit(127);
}

ChildProcess::~ChildProcess() {
  if (pid_ == 0) return;
  Signal(SIGKILL);
  Wait();
}

void ChildProcess::Signal(int signal) const {
  if (!status_) kill(pid_, signal);
}

void ChildProcess::Reap(int options) {
  if (status_) return;
  int status = 0;
  const auto reaped = TEMP_FAILURE_RETRY(waitpid(pid_, &status, options));
  if (reaped != 0) status_ = ExitStatusOf(status);
}

std::optional<int> ChildProcess::Poll() {
  Reap(WNOHANG);
  return status_;
}

int ChildProcess::Wait() {
  Reap(0);
  return status_.value_or(0);
}

}  // namespace sumito
