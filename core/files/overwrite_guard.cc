#include "core/files/overwrite_guard.h"

#include <filesystem>
#include <mutex>
#include <set>
#include <utility>

namespace sumito {
namespace {

struct OverwriteGuard {
  std::mutex mutex;
  std::function<absl::Status(const std::string&)> check_output;  // Empty while the guard is off.
  // Paths and not inode numbers, which a file system gives out again.
  std::set<std::string> inputs;
  std::set<std::string> outputs;
};

OverwriteGuard& TheGuard() {
  static auto* const kGuard = new OverwriteGuard();
  return *kGuard;
}

absl::Status CheckDistinct(const std::string& input, const std::string& output) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(output, ignored) ||
      !std::filesystem::equivalent(input, output, ignored)) {
    return absl::OkStatus();
  }
  return BadInput("cannot write {}: it would overwrite the input {}; choose another name", output,
                  input);
}

}  // namespace

void StartOverwriteGuard(std::function<absl::Status(const std::string&)> check_output) {
  const std::scoped_lock lock(TheGuard().mutex);
  TheGuard().check_output = std::move(check_output);
}

absl::Status DeclareInput(const std::string& path) {
  // A standing coordinator or worker reads files without end, and declares no output.
  constexpr size_t kMaxRemembered = 10'000;
  OverwriteGuard& guard = TheGuard();
  const std::scoped_lock lock(guard.mutex);
  if (!guard.check_output) return absl::OkStatus();
  if (guard.inputs.size() < kMaxRemembered) guard.inputs.insert(path);
  for (const std::string& output : guard.outputs)
    SUMITO_RETURN_IF_ERROR(CheckDistinct(path, output));
  return absl::OkStatus();
}

absl::Status DeclareOutput(const std::string& path) {
  OverwriteGuard& guard = TheGuard();
  const std::scoped_lock lock(guard.mutex);
  if (!guard.check_output) return absl::OkStatus();
  guard.outputs.insert(path);
  for (const std::string& input : guard.inputs) SUMITO_RETURN_IF_ERROR(CheckDistinct(input, path));
  return guard.check_output(path);
}

}  // namespace sumito
