#include "worker/sandbox/sandbox.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <utility>

#include "core/text/strings.h"
#include "worker/sandbox/captured_run.h"

namespace sumito {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;

constexpr std::string_view kOwnFolder = "/engine";
// A worker that is root confines programs as this user and group.
constexpr uid_t kNobody = 65534;
constexpr uint64_t kScratchBytes = uint64_t{2} << 30;
constexpr auto kSystemPaths = std::to_array<std::string_view>(
    {"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/etc/alternatives",
     "/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d", "/sys/devices/system/cpu"});

void Append(Command& command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
}

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Where rustup and cargo keep their files.
std::string RustFolder(const char* variable, const char* usual) {
  return Variable(variable).empty() ? Variable("HOME") + usual : Variable(variable);
}

bool IsUnder(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::string RealPath(const std::string& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

absl::Status GiveToNobody(const std::string& folder) {
  std::error_code error;
  bool given = lchown(folder.c_str(), kNobody, kNobody) == 0;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    given = given && lchown(entry->path().c_str(), kNobody, kNobody) == 0;
  return given && !error ? absl::OkStatus() : Failure("cannot give {} to the user nobody", folder);
}

std::string FindProgram(std::string_view name, absl::FunctionRef<bool(const fs::path&)> visible) {
  const std::string folders = Variable("PATH");
  for (const std::string_view folder : Split(folders, ':')) {
    const fs::path path = fs::path(folder) / name;
    if (path.is_absolute() && access(path.c_str(), X_OK) == 0 && visible(path)) return path;
  }
  return "";
}

}  // namespace

SandboxOptions SandboxOptions::FromEnvironment() {
  SandboxOptions options = {.disabled = Variable("SUMITO_NO_SANDBOX") == "1"};
  const std::string readable = Variable("SUMITO_SANDBOX_READ");
  for (const std::string_view path : Split(readable, ':')) {
    if (!path.empty()) options.readable.emplace_back(path);
  }
  return options;
}

// Cargo's credentials lie beside these folders, and stay out of sight.
Sandbox::Sandbox(SandboxOptions options) : options_(std::move(options)) {
  std::error_code ignored;
  for (std::string& path : options_.readable) path = fs::absolute(path, ignored).lexically_normal();
  // One that is inside another is covered first.
  for (std::string& path : options_.hidden) path = RealPath(path);
  std::ranges::sort(options_.hidden, std::greater<>());
  options_.readable.insert(options_.readable.begin(), kSystemPaths.begin(), kSystemPaths.end());
  options_.readable.push_back(RustFolder("RUSTUP_HOME", "/.rustup"));
  for (const char* part : {"/bin", "/git", "/registry"})
    options_.readable.push_back(RustFolder("CARGO_HOME", "/.cargo") + part);
}

bool Sandbox::HasProgram(std::string_view name) const {
  const auto is_visible = [&](const fs::path& path) {
    const auto holds = [&](const std::string& folder) { return IsUnder(path, folder); };
    return options_.disabled || std::ranges::any_of(options_.readable, holds);
  };
  return !FindProgram(name, is_visible).empty();
}

Command Sandbox::BaseCommand() const {
  Command command = {FindProgram("bwrap", [](const fs::path&) { return true; })};
  Append(command,
         {"--unshare-ipc", "--unshare-net", "--unshare-pid", "--unshare-uts",
          "--unshare-cgroup-try", "--die-with-parent", "--proc", "/proc", "--dev", "/dev"});
  for (const char* scratch : {"/tmp", "/dev/shm"})
    Append(command,
           {"--perms", "1777", "--size", std::to_string(kScratchBytes), "--tmpfs", scratch});
  std::error_code ignored;
  for (const std::string& path : options_.readable) {
    if (!fs::exists(path, ignored)) continue;
    Append(command, {"--dir", fs::path(path).parent_path(), "--ro-bind", path, path});
    const std::string real = RealPath(path);
    for (const std::string& secret : options_.hidden) {
      if (!fs::exists(secret, ignored) || !IsUnder(secret, real)) continue;
      const fs::path inside = path / fs::path(secret).lexically_relative(real);
      Append(command, fs::is_directory(secret, ignored)
                          ? Command{"--tmpfs", inside, "--remount-ro", inside}
                          : Command{"--ro-bind", "/dev/null", inside});
    }
  }
  return command;
}

Program Sandbox::Wrap(Program program, const Command& mounts) const {
  const std::string own(kOwnFolder);
  Command command = BaseCommand();
  Append(command, mounts);
  Append(command, {"--remount-ro", "/dev", "--remount-ro", "/", "--chdir", own, "--setenv", "HOME",
                   own, "--setenv", "TMPDIR", "/tmp"});
  // The kernel counts no processes of root's, and counts another user's by namespace.
  if (geteuid() == 0) {
    Append(command,
           {"--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--",
            "setpriv", fmt::format("--reuid={}", kNobody), fmt::format("--regid={}", kNobody),
            "--clear-groups", "--inh-caps=-all", "--", "unshare", "--map-current-user"});
  }
  Append(command, {"--", "prlimit", fmt::format("--nproc={}", kMaxProcesses), "--"});
  if (program.arguments[0].starts_with(program.directory + '/'))
    program.arguments[0].replace(0, program.directory.size(), own);
  Append(command, program.arguments);
  program.arguments = std::move(command);
  program.memory_mb = options_.memory_mb;
  return program;
}

absl::Status Sandbox::Probe() const {
  const Program trial =
      Wrap({.directory = "/", .arguments = {"true"}}, {"--dir", std::string(kOwnFolder)});
  std::string problem = "bwrap is not installed";
  if (!trial.arguments[0].empty()) {
    SUMITO_ASSIGN_OR_RETURN(const CapturedRun run, RunCaptured(trial, std::chrono::seconds(60)));
    if (run.exit_status == 0) return absl::OkStatus();
    problem = Trim(run.output);
  }
  return Failure(
      "this worker has no sandbox ({}), and so refuses builds and submitters' engines. Install "
      "bubblewrap and allow user namespaces, or opt out with --no-sandbox or SUMITO_NO_SANDBOX=1",
      problem);
}

absl::StatusOr<Program> Sandbox::Confine(Program program, const Command& mounts) const {
  std::call_once(probed_, [this] { usable_ = Probe(); });
  SUMITO_RETURN_IF_ERROR(usable_);
  return Wrap(std::move(program), mounts);
}

absl::StatusOr<Program> Sandbox::ForEngine(Program program,
                                           const std::vector<std::string>& files) const {
  if (options_.disabled) return program;
  Command mounts = {"--perms", "0777",
                    "--size",  std::to_string(kScratchBytes),
                    "--tmpfs", std::string(kOwnFolder)};
  // It may run as another user. The folder keeps everyone else from its files.
  std::error_code ignored;
  fs::permissions(program.directory, fs::perms::owner_all, ignored);
  for (const std::string& file : files) {
    const fs::path outside = fs::path(program.directory) / file;
    const fs::path inside = fs::path(kOwnFolder) / file;
    fs::permissions(outside, fs::perms::others_read | fs::perms::others_exec, fs::perm_options::add,
                    ignored);
    Append(mounts, {"--dir", inside.parent_path(), "--ro-bind", outside, inside});
  }
  return Confine(std::move(program), mounts);
}

absl::StatusOr<Program> Sandbox::ForBuild(Program program) const {
  program.environment.push_back("RUSTUP_HOME=" + RustFolder("RUSTUP_HOME", "/.rustup"));
  program.environment.push_back("CARGO_HOME=" + RustFolder("CARGO_HOME", "/.cargo"));
  if (options_.disabled) return program;
  program.environment.emplace_back("CARGO_NET_OFFLINE=true");
  if (geteuid() == 0) SUMITO_RETURN_IF_ERROR(GiveToNobody(program.directory));
  const Command mounts = {"--bind", program.directory, std::string(kOwnFolder)};
  return Confine(std::move(program), mounts);
}

}  // namespace sumito
