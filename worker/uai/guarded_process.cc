#include "worker/uai/guarded_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "core/process/child_process.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// The guard's descriptors. The program's three come first. The last two are the other ends of its
// outputs, held so that it can still write to them while it exits.
constexpr int kLifeline = 3;
constexpr int kProgramInput = 4;
constexpr int kGuardDescriptors = 7;
using GuardDescriptors = std::array<int, kGuardDescriptors>;

constexpr int kGraceMs = 500;

std::vector<std::string> BareEnvironment(const Program& program) {
  std::vector<std::string> environment = program.environment;
  environment.push_back("HOME=" + program.directory);
  for (const char* name : {"PATH", "LANG", "LC_ALL", "TMPDIR", "LD_LIBRARY_PATH", "SUMITO_SIMD"}) {
    if (const char* value = std::getenv(name))
      environment.push_back(fmt::format("{}={}", name, value));
  }
  return environment;
}

// Everything from here to RunGuard() runs after a fork, so it makes only async-signal-safe calls.

void Limit(int resource, rlim_t most) {
  const rlimit limit = {most, most};
  setrlimit(resource, &limit);
}

[[noreturn]] void RunProgram(const Program& program, char* const* argv, char* const* envp) {
  closefrom(kLifeline);
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  RestoreSignals();
  Limit(RLIMIT_CORE, 0);
  Limit(RLIMIT_NOFILE, 1024);
  Limit(RLIMIT_FSIZE, rlim_t{1} << 30);
  if (program.memory_mb > 0) Limit(RLIMIT_DATA, program.memory_mb << 20);
  // The file is busy for a moment if another thread forked while it was being written.
  for (int attempt = 0; attempt < 100 && chdir(program.directory.c_str()) == 0; ++attempt) {
    execve(argv[0], argv, envp);
    if (errno != ETXTBSY) break;
    poll(nullptr, 0, 10);
  }
  for (const char* part : {"cannot execute it: ", strerrordesc_np(errno), "\n"}) {
    if (write(STDERR_FILENO, part, std::strlen(part)) < 0) break;
  }
  _exit(127);
}

// Returns false if the kernel lists no children.
bool KillChildren() {
  std::array<char, 4096> list{};
  const Descriptor file(open("/proc/thread-self/children", O_RDONLY));
  const ssize_t size = read(file.get(), list.data(), list.size());
  pid_t child = 0;
  for (ssize_t i = 0; i < size; ++i) {
    if (IsDigit(list[i])) {
      child = 10 * child + (list[i] - '0');
    } else if (child > 0) {
      kill(std::exchange(child, 0), SIGKILL);
    }
  }
  return size > 0;
}

// Reaps orphans until the engine has exited, or `other` is readable or closed.
void AwaitExit(pid_t engine, int signals, int other) {
  std::array<pollfd, 2> waits = {{{other, POLLIN, 0}, {signals, POLLIN, 0}}};
  for (siginfo_t ended{}; waits[0].revents == 0;) {
    ended.si_pid = 0;
    waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT);
    if (ended.si_pid == engine) return;
    if (ended.si_pid != 0) {
      waitpid(ended.si_pid, nullptr, 0);
    } else if (signalfd_siginfo drained; read(signals, &drained, sizeof(drained)) <= 0) {
      poll(waits.data(), waits.size(), -1);
    }
  }
}

[[noreturn]] void RunGuard(const Program& program, const GuardDescriptors& pipes, char* const* argv,
                           char* const* envp) {
  setsid();
  prctl(PR_SET_NAME, "engine-guard");
  // Orphans become the guard's children, so it finds even those that left the process group.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t signals;
  sigfillset(&signals);
  sigprocmask(SIG_SETMASK, &signals, nullptr);
  GuardDescriptors moved{};
  for (int i = 0; i < kGuardDescriptors; ++i)
    moved[i] = fcntl(pipes[i], F_DUPFD, kGuardDescriptors);
  for (int i = 0; i < kGuardDescriptors; ++i) dup2(moved[i], i);
  closefrom(kGuardDescriptors);
  const pid_t engine = _Fork();
  if (engine == 0) RunProgram(program, argv, envp);
  if (engine < 0) _exit(127);
  for (int i = 0; i < kLifeline; ++i) close(i);

  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  const int exits = signalfd(-1, &signals, SFD_NONBLOCK);
  AwaitExit(engine, exits, kLifeline);
  const bool told = write(kProgramInput, program.farewell.data(), program.farewell.size()) > 0;
  close(kProgramInput);
  const int timer = timerfd_create(CLOCK_MONOTONIC, 0);
  const itimerspec grace = {.it_value = {.tv_nsec = kGraceMs * 1'000'000L}};
  if (told && timerfd_settime(timer, 0, &grace, nullptr) == 0) AwaitExit(engine, exits, timer);
  kill(-engine, SIGKILL);
  kill(engine, SIGKILL);
  int status = 0;
  waitpid(engine, &status, 0);
  while (KillChildren()) wait(nullptr);
  _exit(ExitStatusOf(status));
}

}  // namespace

absl::StatusOr<std::unique_ptr<GuardedProcess>> GuardedProcess::Start(const Program& program) {
  std::unique_ptr<GuardedProcess> process(new GuardedProcess());
  const std::array<Descriptor*, 4> ours = {&process->input_, &process->output_, &process->errors_,
                                           &process->lifeline_};
  std::array<Descriptor, 4> theirs;
  for (size_t i = 0; i < ours.size(); ++i) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      return Failure("cannot make a pipe: {}", std::strerror(errno));
    const bool we_read = i == STDOUT_FILENO || i == STDERR_FILENO;
    *ours[i] = Descriptor(ends[we_read ? 0 : 1]);
    theirs[i] = Descriptor(ends[we_read ? 1 : 0]);
    fcntl(ours[i]->get(), F_SETFL, O_NONBLOCK);
  }
  std::vector<std::string> arguments = program.arguments;
  std::vector<std::string> environment = BareEnvironment(program);
  const std::vector<char*> argv = NullTerminated(arguments);
  const std::vector<char*> envp = NullTerminated(environment);
  const pid_t guard = _Fork();
  if (guard == 0)
    RunGuard(program,
             {theirs[0].get(), theirs[1].get(), theirs[2].get(), theirs[3].get(), process->input(),
              process->output(), process->errors()},
             argv.data(), envp.data());
  if (guard < 0) return Failure("cannot start a process: {}", std::strerror(errno));
  process->guard_ = guard;
  return process;
}

int GuardedProcess::Stop() {
  if (guard_ == 0) return status_;
  input_.Close();
  lifeline_.Close();
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(guard_, &status, 0));
  guard_ = 0;
  return status_ = ExitStatusOf(status);
}

}  // namespace sumito
