#include "cli/parsing/output_files.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <map>

#include "core/files/files.h"
#include "core/files/overwrite_guard.h"

namespace sumito {
namespace {

// Whether or not the file exists.
std::filesystem::path RealPath(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
}

// A data directory may hold the user's own files too, as with `--data .`.
absl::Status CheckOutsideStores(const std::string& path) {
  for (std::filesystem::path part = RealPath(path); part.has_relative_path();
       part = part.parent_path()) {
    const std::string name = part.filename();
    const bool beside_store = name == "lock" || name == "owner.token" ||
                              name == "coordinator.join" || name == "scratch" || name == "cache";
    if (std::error_code ignored;
        name == "sumito.db" || name.starts_with("sumito.db-") ||
        (beside_store && std::filesystem::exists(part.parent_path() / "sumito.db", ignored))) {
      return BadInput("cannot write {}: it belongs to the store in {}; choose another name", path,
                      part.parent_path().string());
    }
  }
  return absl::OkStatus();
}

// What --out and --export hold is for their commands to check.
absl::Status CheckEndingFor(std::string_view flag, const std::string& path) {
  if (flag == "--pgn") return CheckEnding(path, "games", {".pgn"});
  if (flag == "--html") return CheckEnding(path, "a page", {".html", ".htm"});
  if (flag == "--csv") return CheckEnding(path, "a table", {".csv"});
  return flag == "--log-engines" ? CheckEnding(path, "a log", {".log"}) : absl::OkStatus();
}

bool WantsJson(const CLI::App* command) {
  if (command == nullptr) return false;
  const CLI::Option* json = command->get_option_no_throw("--json");
  return (json != nullptr && json->count() > 0) || WantsJson(command->get_parent());
}

}  // namespace

void ProtectInputsAndStores() { StartOverwriteGuard(CheckOutsideStores); }

absl::Status CheckEnding(const std::string& path, std::string_view content,
                         std::initializer_list<std::string_view> endings) {
  constexpr auto kMeaningful = std::to_array<std::string_view>(
      {".bullet", ".csv", ".data", ".gz", ".h", ".hpp", ".htm", ".html", ".json", ".jsonl", ".pgn",
       ".weights", ".zip", ".zst"});
  const std::string ending = Lower(std::filesystem::path(path).extension().string());
  if (std::ranges::count(kMeaningful, ending) == 0 || std::ranges::count(endings, ending) > 0)
    return absl::OkStatus();
  return BadInput(
      "cannot write {}: it would hold {}, which a {} file does not; end its name with {}", path,
      content, ending, *endings.begin());
}

absl::Status PrepareOutputFiles(const CLI::App& command) {
  std::map<std::filesystem::path, const char*> flags;
  for (const char* flag : {"--out", "--pgn", "--export", "--log-engines", "--html", "--csv"}) {
    const CLI::Option* option = command.get_option_no_throw(flag);
    if (option == nullptr || option->count() == 0 || option->get_type_name() != "FILE") continue;
    const std::string& path = option->results().back();
    if (path == "-" && flag == std::string_view("--csv")) continue;
    SUMITO_RETURN_IF_ERROR(CheckWritable(path));
    SUMITO_RETURN_IF_ERROR(CheckEndingFor(flag, path));
    if (IsStandardOutput(path)) {
      if (!WantsJson(&command)) stdout = stderr;  // The C library lets these be assigned.
    } else if (std::error_code ignored; !std::filesystem::is_other(path, ignored)) {
      if (const auto [first, added] = flags.emplace(RealPath(path), flag); !added)
        return BadInput("{} and {} both name {}; give each a file of its own", first->second, flag,
                        path);
    }
  }
  return absl::OkStatus();
}

}  // namespace sumito
