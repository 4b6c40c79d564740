// Running someone else's program so that nothing of it outlives its owner.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/files/descriptor.h"
#include "core/status/status.h"

namespace sumito {

struct Program {
  std::string directory;                 // Its working directory.
  std::vector<std::string> arguments;    // The first is the executable's absolute path.
  uint64_t memory_mb = 0;                // 0 is no limit.
  std::string farewell;                  // The last that is written to its input.
  std::vector<std::string> environment;  // NAME=value, beyond the bare one.
};

// The program runs under a guard process that holds one end of a pipe. When the other end closes,
// as it does even if this process is killed, the guard writes the farewell and gives the program
// half a second to exit. Then, or when the program exits by itself, the guard kills every
// descendant. The program gets a bare environment and no open file but its three pipes.
class GuardedProcess {
 public:
  static absl::StatusOr<std::unique_ptr<GuardedProcess>> Start(const Program& program);
  ~GuardedProcess() { Stop(); }

  // None of them blocks.
  int input() const { return input_.get(); }
  int output() const { return output_.get(); }
  int errors() const { return errors_.get(); }

  // Ends it in that way, and returns the program's exit status as ChildProcess does.
  int Stop();

 private:
  GuardedProcess() = default;

  pid_t guard_ = 0;
  int status_ = 0;
  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  Descriptor lifeline_;
};

}  // namespace sumito
