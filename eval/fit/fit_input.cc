#include "eval/fit/fit_input.h"

#include "core/process/machine.h"
#include "eval/fit/policy/policy_fit.h"

namespace sumito {
namespace {

constexpr uint64_t kMebibyte = 1 << 20;
// What --deduplicate takes for each position, at worst: while its hash table grows.
constexpr uint64_t kDeduplicationBytes = 32;

}  // namespace

uint64_t EstimateFitMemory(const Rules& rules, const v1::FitSettings& settings,
                           const FitSize& size) {
  // The program and the readers' buffers, then the scratch files' index.
  const uint64_t reading = 64 * kMebibyte + size.positions / 32;
  const uint64_t filter =
      settings.filter().deduplicate() ? kDeduplicationBytes * size.positions : 0;
  return reading + filter +
         std::max(InfoOf(settings.model()).fit_memory(rules, settings, size),
                  settings.policy() ? PolicyFitMemory(rules, size) : 0);
}

FitInput::FitInput(const FitContext& context, std::span<const v1::DataSource> sources,
                   const JobReader& read_job)
    : context_(context),
      sources_(sources),
      read_job_(read_job),
      filter_(context.settings.filter()),
      memory_limit_(context.memory_limit > 0 ? context.memory_limit : UsableMemoryBytes()) {
  notes_.skip_bad_rows = context.settings.filter().skip_bad_rows();
}

absl::Status FitInput::ReadSamples(const SampleSink& sink) {
  // Past the limit the rest is only counted, so that the error can name the whole size.
  const bool filter_grows = context_.settings.filter().deduplicate();
  const uint64_t spare = memory_limit_ - std::min(memory_limit_, MemoryNeeded());
  const auto too_large = [&] {
    return filter_grows && size_.positions > spare / kDeduplicationBytes;
  };
  const SampleSink filtered = [&](std::span<Sample> samples, uint64_t key) {
    if (watcher_) SUMITO_RETURN_IF_ERROR(watcher_(samples, key));
    if (!too_large()) samples = filter_.Apply(samples);
    size_.positions += samples.size();
    return too_large() ? absl::OkStatus() : sink(samples, key);
  };
  for (const v1::DataSource& source : sources_) {
    SUMITO_RETURN_IF_ERROR(source.has_job()
                               ? read_job_(source.job(), filtered)
                               : ReadDataFile(source.path(), *context_.rules, notes_, filtered));
  }
  return too_large() ? OutOfMemory() : absl::OkStatus();
}

uint64_t FitInput::MemoryNeeded() const {
  return EstimateFitMemory(*context_.rules, context_.settings, size_);
}

absl::Status FitInput::CheckMemory(const FitSize& size) {
  size_ = size;
  return MemoryNeeded() <= memory_limit_ ? absl::OkStatus() : OutOfMemory();
}

absl::Status FitInput::OutOfMemory() const {
  const uint64_t needed = MemoryNeeded();
  return Error(absl::StatusCode::kResourceExhausted,
               "out of memory: the fit needs about {} MiB, and {}",
               (needed + kMebibyte - 1) / kMebibyte,
               needed > memory_limit_ ? fmt::format("may use {} MiB", memory_limit_ / kMebibyte)
                                      : "the system refused it");
}

void FitInput::Report(v1::FitReport& report) const {
  report.set_skipped_rows(notes_.skipped_rows);
  report.set_filtered_rows(filter_.dropped());
  for (const std::string& note : notes_.notes) report.add_warnings(note);
}

}  // namespace sumito
