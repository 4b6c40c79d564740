// What clients, coordinators and workers must agree on about an engine's source.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "eval/engines/engine_files.h"

namespace sumito {

inline constexpr uint32_t kSourcePartVersion = 1;
inline constexpr int kMaxSourceParts = 256;
inline constexpr size_t kMaxSourceBytes = 512 << 20;
inline constexpr size_t kMaxBuildLogBytes = 16 << 10;
inline constexpr uint32_t kUsualBuildSeconds = 1800;
// What `make EXE=` is told to call the executable.
inline constexpr std::string_view kBuiltName = "sumito-engine";
// Those that a worker looks for, and so all that a source can ask for.
inline constexpr auto kBuildTools = std::to_array<std::string_view>(
    {"c++", "cargo", "cc", "clang", "clang++", "cmake", "dotnet", "g++", "gcc", "go", "make",
     "meson", "nim", "ninja", "rustc", "zig"});

// Of the files and the way to build them.
inline std::string RecipeHash(const v1::Source& source) {
  Sha256 hash;
  for (const std::string& part : source.parts()) hash.AddField("part", part);
  hash.AddField("build", source.build());
  hash.AddField("binary", source.binary());
  for (const std::string& file : source.files()) hash.AddField("file", file);
  return hash.Hex();
}

// Sources with the same one share their builds.
inline std::string BuildHash(const v1::Source& source) {
  return RecipeHash(source) + (source.skip_bench() ? "-unbenched-" : "-benched-");
}

// For EngineRequest.ancestors.
inline uint64_t CommitNumber(std::string_view hash) {
  uint64_t number = 0;
  const std::string_view digits = hash.substr(0, 16);
  std::from_chars(digits.data(), digits.data() + digits.size(), number, 16);
  return number;
}

inline absl::Status CheckSource(const v1::Source& source) {
  if (source.parts().empty() || source.parts_size() > kMaxSourceParts ||
      !std::ranges::all_of(source.parts(), IsSha256Hex))
    return BadInput("a source is from 1 to {} parts, each named by its SHA-256", kMaxSourceParts);
  if (source.build().empty() || source.build().size() > 4096 ||
      source.build().find('\0') != std::string::npos)
    return BadInput("build= is a command of up to 4096 bytes");
  if (!source.binary().empty() && !IsInnerPath(source.binary()))
    return BadInput("binary= is a path inside the source, and not {}", Quote(source.binary()));
  if (source.files_size() >= kMaxEngineFiles || !std::ranges::all_of(source.files(), IsInnerPath))
    return BadInput("file= is a path inside the source, up to {} times", kMaxEngineFiles - 1);
  for (const std::string& tool : source.tools()) {
    if (std::ranges::count(kBuildTools, tool) == 0)
      return BadInput("workers do not say whether they have {}", Quote(tool));
  }
  return absl::OkStatus();
}

// As a user gives it, with either files or a source.
inline absl::Status CheckExternalEngine(const v1::ExternalEngine& engine) {
  if (!engine.has_source()) return CheckEngineFiles(engine);
  return engine.files().empty() ? CheckSource(engine.source())
                                : BadInput("an engine has files or a source, and not both");
}

// `build`, with an error if its bench is not what the source asks for, or what the `others` count.
inline v1::Build WithBenchChecked(v1::Build build, const v1::Source& source,
                                  std::span<const v1::Build> others) {
  if (!build.error().empty() || source.skip_bench()) return build;
  const std::string counted =
      build.bench() > 0 ? fmt::format("{} nodes", build.bench()) : "no count of nodes";
  for (const v1::Build& other : others) {
    if (other.bench() == 0 || other.bench() == build.bench()) continue;
    build.set_error(fmt::format("its bench gives {} there, but {} on {} (bench=off allows that)",
                                counted, other.bench(), other.machine()));
  }
  if (source.bench() > 0 && source.bench() != build.bench()) {
    build.set_error(fmt::format("its bench gives {}, and should give {} (bench=N says otherwise)",
                                counted, source.bench()));
  }
  if (!build.error().empty()) build.clear_log();
  return build;
}

// For a build with an error. `name` is quoted.
inline absl::Status BuildFailure(std::string_view name, const v1::Build& build) {
  constexpr size_t kShownBytes = 1400;
  std::string_view log = Trim(build.log());
  if (log.size() > kShownBytes) {
    log.remove_prefix(log.size() - kShownBytes);
    log.remove_prefix(log.find('\n') + 1);
  }
  return BadInput("the build of {} for {} failed: {}{}{}", name, build.machine(), build.error(),
                  log.empty() ? "" : ". Its log ends:\n", ToUtf8(log));
}

}  // namespace sumito
