#include "worker/build/builder.h"

#include <gnu/libc-version.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>

#include "core/process/child_process.h"
#include "eval/engines/sources.h"
#include "worker/build/build_folder.h"
#include "worker/build/engine_bench.h"
#include "worker/sandbox/captured_run.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace sumito {
namespace {

constexpr size_t kMaxCandidates = 20;
constexpr std::chrono::seconds kPatienceForUai{5};

// What -march=native goes by.
std::string ProcessorFeatures() {
#ifdef __x86_64__
  std::string features;
  for (const unsigned leaf : {1U, 7U, 0x80000001U}) {
    std::array<unsigned, 4> words{};
    __get_cpuid_count(leaf, 0, words.data(), &words[1], &words[2], &words[3]);
    // In leaf 1 that word numbers the core.
    features += fmt::format("{:x} {:x} ", leaf == 7 ? words[1] : 0, words[2]);
  }
  return features;
#else
  return fmt::format("{:x} {:x}", getauxval(AT_HWCAP), getauxval(AT_HWCAP2));
#endif
}

class BuildAttempt {
 public:
  BuildAttempt(const Builder& builder, const v1::Source& source, const std::atomic<bool>& abort)
      : builder_(builder), source_(source), abort_(abort), folder_(builder.directory) {}

  // InvalidArgument is the source's fault.
  absl::Status Run(uint32_t threads, v1::Build& build) {
    SUMITO_RETURN_IF_ERROR(CheckSource(source_));
    SUMITO_RETURN_IF_ERROR(folder_.Unpack(source_, builder_.fetch));
    SUMITO_RETURN_IF_ERROR(Compile(threads, build));
    SUMITO_ASSIGN_OR_RETURN(const std::string binary, FindBinary());
    SUMITO_RETURN_IF_ERROR(Keep(binary, std::filesystem::path(binary).filename(), build));
    for (const std::string& file : source_.files()) SUMITO_RETURN_IF_ERROR(Keep(file, file, build));
    if (source_.skip_bench()) return absl::OkStatus();
    SUMITO_ASSIGN_OR_RETURN(const Program engine, ProgramAt(binary));
    SUMITO_ASSIGN_OR_RETURN(const EngineBench bench, RunEngineBench(engine, abort_));
    build.set_bench(bench.nodes);
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<Program> ProgramAt(const std::string& file) const {
    return builder_.sandbox.ForBuild({folder_.path(), {folder_.path() + '/' + file}});
  }

  absl::Status Compile(uint32_t threads, v1::Build& build) const {
    SUMITO_ASSIGN_OR_RETURN(
        const Program shell,
        builder_.sandbox.ForBuild(
            {.directory = folder_.path(),
             .arguments = {"/bin/sh", "-c", "exec </dev/null 2>&1\n" + source_.build()},
             .environment = {fmt::format("MAKEFLAGS=-j{}", threads),
                             fmt::format("CMAKE_BUILD_PARALLEL_LEVEL={}", threads),
                             fmt::format("CARGO_BUILD_JOBS={}", threads)}}));
    SUMITO_ASSIGN_OR_RETURN(
        const CapturedRun run,
        RunCaptured(shell, std::chrono::seconds(source_.timeout_seconds()), "", &abort_));
    build.set_log(ToUtf8(run.output));
    if (run.timed_out) {
      return BadInput("{} had not ended after {} s (build-timeout=SECONDS allows more)",
                      Quote(source_.build()), source_.timeout_seconds());
    }
    if (run.exit_status != 0)
      return BadInput("{} {}", Quote(source_.build()), DescribeExit(run.exit_status));
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> FindBinary() const {
    if (!source_.binary().empty()) return source_.binary();
    const std::vector<std::string> made = folder_.NewExecutables();
    if (made.empty()) return BadInput("it made no executable (binary=PATH names one)");
    if (made.size() == 1) return made[0];
    std::vector<std::string> engines;
    for (const std::string& file : made) {
      if (std::filesystem::path(file).filename() == kBuiltName) return file;
    }
    for (size_t i = 0; i < std::min(made.size(), kMaxCandidates); ++i) {
      SUMITO_ASSIGN_OR_RETURN(const Program program, ProgramAt(made[i]));
      SUMITO_ASSIGN_OR_RETURN(const CapturedRun run,
                              RunCaptured(program, kPatienceForUai, "uai\nquit\n", &abort_));
      if (run.output.find("uaiok") != std::string::npos) engines.push_back(made[i]);
    }
    if (engines.size() == 1) return engines[0];
    return BadInput("binary=PATH must say which of these is the engine: {}",
                    Quote(Join(engines.empty() ? made : engines, ", "), 500));
  }

  absl::Status Keep(const std::string& file, const std::string& name, v1::Build& build) const {
    SUMITO_ASSIGN_OR_RETURN(const std::string bytes, folder_.Read(file));
    v1::EngineFile& kept = *build.add_files();
    kept.set_path(ToUtf8(name));
    SUMITO_ASSIGN_OR_RETURN(*kept.mutable_sha256(), builder_.keep(bytes));
    return absl::OkStatus();
  }

  const Builder& builder_;
  const v1::Source& source_;
  const std::atomic<bool>& abort_;
  BuildFolder folder_;
};

}  // namespace

absl::StatusOr<v1::Build> Builder::Run(const v1::Source& source, uint32_t threads,
                                       const std::atomic<bool>& abort) const {
  const auto start = std::chrono::steady_clock::now();
  v1::Build build;
  build.set_machine(MachineKind());
  absl::Status status = BuildAttempt(*this, source, abort).Run(threads, build);
  if (!status.ok() && !absl::IsInvalidArgument(status)) return status;
  build.set_error(ToUtf8(MessageOf(status)));
  build.set_seconds(
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return build;
}

std::string MachinePlatform() {
  utsname system{};
  uname(&system);
  return fmt::format("linux-{}", system.machine);
}

std::string MachineKind() {
  return fmt::format("{}-glibc{}-{}", MachinePlatform(), gnu_get_libc_version(),
                     Sha256Hex(ProcessorFeatures()).substr(0, 6));
}

std::vector<std::string> BuildToolsOf(const Sandbox& sandbox) {
  std::vector<std::string> tools;
  for (const std::string_view tool : kBuildTools) {
    if (sandbox.HasProgram(tool)) tools.emplace_back(tool);
  }
  return tools;
}

}  // namespace sumito
