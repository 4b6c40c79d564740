#include "cli/inputs/git/recipe.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "eval/engines/sources.h"

namespace sumito {
namespace {

namespace fs = std::filesystem;

struct BuildSystem {
  std::string_view file;
  std::string_view command;
};

// The first follow OpenBench's convention.
constexpr auto kBuildSystems = std::to_array<BuildSystem>(
    {{"GNUmakefile", "make EXE={}"},
     {"makefile", "make EXE={}"},
     {"Makefile", "make EXE={}"},
     {"CMakeLists.txt",
      "cmake -B sumito-build -DCMAKE_BUILD_TYPE=Release && cmake --build sumito-build"},
     {"Cargo.toml", "cargo build --release"}});

// From the top of the source, or else from src/ or another folder there. Empty if none has one.
std::string UsualBuildCommand(const SourceFiles& files) {
  std::optional<std::tuple<bool, bool, std::string, const BuildSystem*>> best;
  for (const auto& [path, file] : files) {
    const std::string folder = fs::path(path).parent_path();
    const auto* system =
        std::ranges::find(kBuildSystems, fs::path(path).filename().string(), &BuildSystem::file);
    if (system == kBuildSystems.end() || folder.find('/') != std::string::npos) continue;
    const std::tuple found(!folder.empty(), folder != "src", folder, system);
    if (!best || found < *best) best = found;
  }
  if (!best) return "";
  const auto& [is_inner, is_unusual, folder, system] = *best;
  return (is_inner ? fmt::format("cd {} && ", ShellWord("./" + folder)) : "") +
         fmt::format(fmt::runtime(system->command), kBuiltName);
}

// Those that the command names. If it names no compiler, the files tell which one it will run.
std::set<std::string> ToolsFor(const std::string& command, const SourceFiles& files) {
  std::set<std::string> tools;
  for (std::string_view word : Words(command)) {
    word.remove_prefix(word.find('=') + 1);
    if (std::ranges::count(kBuildTools, word) > 0) tools.emplace(word);
  }
  const auto is_driver = [](const std::string& tool) {
    return tool == "make" || tool == "cmake" || tool == "meson" || tool == "ninja";
  };
  if (tools.empty() || !std::ranges::all_of(tools, is_driver)) return tools;
  if (tools.contains("cmake")) tools.emplace("make");
  for (const auto& [ending, compiler] :
       std::to_array<std::pair<std::string_view, const char*>>({{"Cargo.toml", "cargo"},
                                                                {"go.mod", "go"},
                                                                {".zig", "zig"},
                                                                {".cpp", "c++"},
                                                                {".cc", "c++"},
                                                                {".c", "cc"}})) {
    const std::string_view wanted = ending;
    if (std::ranges::none_of(files, [&](const auto& file) { return file.first.ends_with(wanted); }))
      continue;
    tools.emplace(compiler);
    break;
  }
  return tools;
}

// Returns false for a setting that is not about the build.
absl::StatusOr<bool> ApplyBuildSetting(const v1::Setting& setting, v1::Source& source) {
  const std::string& value = setting.value();
  const std::string path = fs::path(value).lexically_normal();
  if (setting.name() == "build") {
    source.set_build(value);
  } else if (setting.name() == "binary") {
    source.set_binary(path);
  } else if (setting.name() == "file") {
    source.add_files(path);
  } else if (setting.name() == "bench") {
    source.set_skip_bench(value == "off");
    source.set_bench(BenchInMessage("bench " + value));
    if (source.bench() == 0 && value != "off")
      return BadInput("bench= is a number of nodes or off, and not {}", Quote(value));
  } else if (setting.name() == "build-timeout") {
    source.set_timeout_seconds(ParseNumber<uint32_t>(value).value_or(0));
    if (source.timeout_seconds() == 0)
      return BadInput("build-timeout= is a whole number of seconds, and not {}", Quote(value));
  } else {
    return false;
  }
  return true;
}

}  // namespace

uint64_t BenchInMessage(std::string_view message) {
  constexpr std::string_view kLabel = "bench";
  const std::string lower = Lower(message);
  uint64_t bench = 0;
  for (const std::string_view line : Split(lower, '\n')) {
    const size_t label = line.rfind(kLabel);
    if (label == std::string_view::npos) continue;
    std::string_view rest = Trim(line.substr(label + kLabel.size()));
    const bool marked = rest.starts_with(':') || rest.starts_with('=');
    if (marked) rest = Trim(rest.substr(1));
    std::string digits(rest.substr(0, rest.find_first_not_of("0123456789,")));
    rest.remove_prefix(digits.size());
    std::erase(digits, ',');
    // "Make bench 2x faster" gives none, nor does "bench: 3% faster".
    if (rest.empty() ? marked || label == 0
                     : marked && (rest == "." || rest[0] == ' ' || rest[0] == ')'))
      bench = ParseNumber<uint64_t>(digits).value_or(bench);
  }
  return bench;
}

absl::StatusOr<v1::Source> MakeRecipe(const SourceFiles& files, std::string_view message,
                                      Settings& overrides) {
  v1::Source source;
  source.set_build(ToUtf8(UsualBuildCommand(files)));
  source.set_bench(BenchInMessage(message));
  Settings others;
  for (const v1::Setting& setting : overrides) {
    SUMITO_ASSIGN_OR_RETURN(const bool taken, ApplyBuildSetting(setting, source));
    if (!taken) *others.Add() = setting;
  }
  overrides = std::move(others);
  for (const std::string& tool : ToolsFor(source.build(), files)) source.add_tools(tool);
  return source;
}

}  // namespace sumito
