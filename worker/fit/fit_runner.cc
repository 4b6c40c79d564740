#include "worker/fit/fit_runner.h"

#include <chrono>
#include <csignal>
#include <filesystem>
#include <thread>
#include <vector>

#include "core/files/files.h"
#include "core/process/child_process.h"
#include "core/text/strings.h"
#include "eval/engines/engine_files.h"
#include "eval/fit/fit.h"
#include "eval/records/records.h"
#include "eval/storage/digest.h"
#include "worker/fit/fit_process.h"

namespace sumito {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxFitStarts = 4;
constexpr std::chrono::milliseconds kFitPoll{2};
constexpr int kPollsBetweenReports = 50;
constexpr std::chrono::hours kKeepUnusedData{24};

class FitRun {
 public:
  FitRun(v1::Batch batch, const FitRunnerOptions& options, absl::FunctionRef<bool()> stop,
         absl::FunctionRef<void(double, std::string_view)> report)
      : batch_(std::move(batch)),
        options_(options),
        stop_(stop),
        report_(report),
        folder_{fmt::format("{}/fit-{}", options.directory, SecretHex(8))} {}
  FitRun(const FitRun&) = delete;
  ~FitRun() { fs::remove_all(folder_.path, ignored_); }

  absl::StatusOr<v1::FitOutput> Run() {
    SUMITO_RETURN_IF_ERROR(Prepare());
    int exit = 0;
    for (int start = 0; start < kMaxFitStarts; ++start) {
      SUMITO_ASSIGN_OR_RETURN(exit, RunProcess());
      const absl::StatusOr<std::string> bytes = ReadBytes(folder_.output(), kMaxFileBytes);
      if (v1::FitOutput output; exit == 0 && bytes.ok() && output.ParseFromString(*bytes)) {
        if (output.bad_input()) DropCachedShards();
        return output;
      }
    }
    // The kernel kills a process that takes more memory than there is.
    return Failure("the fit's process {}, {} times{}", DescribeExit(exit), kMaxFitStarts,
                   exit == 128 + SIGKILL
                       ? fmt::format("; it needs about {} MiB of memory", NeededMemory() >> 20)
                       : "");
  }

 private:
  absl::Status Download(const std::string& hash, const std::string& path) const {
    if (!IsSha256Hex(hash)) return Failure("the fit names the file {}", Quote(hash));
    SUMITO_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(path));
    SUMITO_RETURN_IF_ERROR(options_.download(hash, [&](std::string_view piece) {
      file.Write(piece);
      return stop_() ? absl::UnavailableError("the fit was stopped") : absl::OkStatus();
    }));
    return file.Commit();
  }

  std::string CachePathOf(const v1::DataShard& shard) const {
    return fmt::format("{}/{}", options_.directory, shard.hash());
  }

  absl::Status Fetch(v1::DataShard& shard) {
    const auto is_whole = [&] { return fs::file_size(shard.path(), ignored_) == shard.bytes(); };
    if (options_.shares_files && is_whole()) return absl::OkStatus();
    if (!IsSha256Hex(shard.hash()))
      return Failure("the fit names the data {}", Quote(shard.hash()));
    shard.set_path(CachePathOf(shard));
    holds_.push_back(options_.cache.Hold(shard.hash()));
    if (!is_whole()) {
      SUMITO_RETURN_IF_ERROR(Download(shard.hash(), shard.path()));
      options_.cache.Trim();
    }
    fs::last_write_time(shard.path(), fs::file_time_type::clock::now(), ignored_);
    return is_whole() ? absl::OkStatus()
                      : BadInput("the fit's data changed after it was submitted");
  }

  // One of them may have been damaged here.
  void DropCachedShards() {
    for (const v1::DataShard& shard : batch_.fit().data()) {
      if (shard.path() == CachePathOf(shard)) fs::remove(shard.path(), ignored_);
    }
  }

  absl::Status Prepare() {
    std::error_code error;
    fs::create_directories(folder_.path, error);
    if (error) return Failure("cannot create {}: {}", folder_.path, error.message());
    v1::FitTask& fit = *batch_.mutable_fit();
    for (v1::DataShard& shard : *fit.mutable_data()) SUMITO_RETURN_IF_ERROR(Fetch(shard));
    for (const fs::directory_entry& entry : fs::directory_iterator(options_.directory, ignored_)) {
      const fs::file_time_type used = entry.last_write_time(error);
      if (!error && fs::file_time_type::clock::now() - used > kKeepUnusedData)
        fs::remove_all(entry.path(), ignored_);
    }
    if (!fit.initial().empty()) SUMITO_RETURN_IF_ERROR(Download(fit.initial(), folder_.initial()));
    // Without its checkpoint the fit starts again, and ends the same.
    if (!fit.checkpoint().empty())
      Download(fit.checkpoint(), folder_.old_checkpoint()).IgnoreError();
    return WriteBytes(folder_.task(), batch_.SerializeAsString());
  }

  absl::StatusOr<int> RunProcess() {
    SUMITO_ASSIGN_OR_RETURN(
        ChildProcess child,
        ChildProcess::Start({.program = options_.program,
                             .arguments = {"sumito", std::string(kFitCommand), folder_.path}}));
    for (int polls = 1; !stop_(); ++polls) {
      if (const std::optional<int> exit = child.Poll()) return *exit;
      if (polls % kPollsBetweenReports == 0) Report();
      std::this_thread::sleep_for(kFitPoll);
    }
    return absl::UnavailableError("the fit was stopped");
  }

  // A new checkpoint is also where another process here would start.
  void Report() {
    const double share =
        ParseNumber<double>(ReadBytes(folder_.progress(), 100).value_or("")).value_or(0);
    const bool saved =
        std::rename(folder_.checkpoint().c_str(), folder_.old_checkpoint().c_str()) == 0;
    if (!saved && share == last_share_) return;
    last_share_ = share;
    report_(share, saved ? ReadBytes(folder_.old_checkpoint(), kMaxFileBytes).value_or("") : "");
  }

  uint64_t NeededMemory() const {
    const absl::StatusOr<Variant> variant = Variant::Of(batch_.conditions().rules());
    const absl::StatusOr<v1::FitSettings> settings = ResolveFitSettings(batch_.fit().settings());
    FitSize size;
    for (const v1::DataShard& shard : batch_.fit().data()) size.positions += shard.positions();
    return variant.ok() && settings.ok() ? EstimateFitMemory(*variant->rules, *settings, size) : 0;
  }

  v1::Batch batch_;
  const FitRunnerOptions& options_;
  absl::FunctionRef<bool()> stop_;
  absl::FunctionRef<void(double, std::string_view)> report_;
  FitFolder folder_;
  std::vector<Descriptor> holds_;
  double last_share_ = 0;
  std::error_code ignored_;
};

}  // namespace

v1::BatchResult RunFit(const v1::Batch& batch, const FitRunnerOptions& options,
                       absl::FunctionRef<bool()> stop,
                       absl::FunctionRef<void(double share, std::string_view checkpoint)> report) {
  const auto start = std::chrono::steady_clock::now();
  absl::StatusOr<v1::FitOutput> output = FitRun(batch, options, stop, report).Run();
  v1::BatchResult result;
  *result.mutable_lease() = batch.lease();
  result.set_seconds(
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  // A lost connection says nothing about the fit, which simply goes back.
  if (absl::IsUnavailable(output.status())) return result;
  result.set_error(output.ok() ? output->error() : ToUtf8(MessageOf(output.status())));
  result.set_bad_input(output.ok() ? output->bad_input()
                                   : absl::IsInvalidArgument(output.status()));
  if (result.error().empty()) *result.mutable_fit() = *std::move(output);
  return result;
}

}  // namespace sumito
