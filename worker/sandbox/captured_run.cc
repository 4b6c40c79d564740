#include "worker/sandbox/captured_run.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>

#include "eval/engines/sources.h"

namespace sumito {

absl::StatusOr<CapturedRun> RunCaptured(const Program& program, std::chrono::seconds patience,
                                        std::string_view input, const std::atomic<bool>* abort) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + patience;
  SUMITO_ASSIGN_OR_RETURN(const std::unique_ptr<GuardedProcess> process,
                          GuardedProcess::Start(program));
  // One that has ended already is seen to below.
  [[maybe_unused]] const ssize_t written = write(process->input(), input.data(), input.size());
  CapturedRun run;
  std::array<pollfd, 2> streams = {{{process->output(), POLLIN}, {process->errors(), POLLIN}}};
  std::array<char, 1 << 14> buffer{};
  while ((streams[0].fd >= 0 || streams[1].fd >= 0) && !run.timed_out) {
    if (abort != nullptr && *abort) return absl::UnavailableError("it was abandoned");
    poll(streams.data(), streams.size(), /*timeout=*/100);
    for (pollfd& stream : streams) {
      if (stream.revents == 0) continue;
      const ssize_t size = read(stream.fd, buffer.data(), buffer.size());
      if (size > 0) run.output.append(buffer.data(), size);
      if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) stream.fd = -1;
    }
    if (run.output.size() > kMaxBuildLogBytes)
      run.output.erase(0, run.output.size() - kMaxBuildLogBytes);
    run.timed_out = Clock::now() > deadline;
  }
  run.exit_status = process->Stop();
  return run;
}

}  // namespace sumito
