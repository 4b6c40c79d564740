// A fit's data, read once into scratch files, with whole games held out for validation.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "core/random/random.h"
#include "eval/data/data_file.h"
#include "eval/data/filter.h"
#include "eval/fit/fit.h"

namespace sumito {

// A training set and a validation set, of samples or of rows.
template <typename Set>
struct SplitData {
  Set training;
  Set validation;
  double share;

  static absl::StatusOr<SplitData> Create(const FitContext& context) {
    SUMITO_ASSIGN_OR_RETURN(Spool first, Spool::Create(context.scratch_directory));
    SUMITO_ASSIGN_OR_RETURN(Spool second, Spool::Create(context.scratch_directory));
    return SplitData{Set(std::move(first)), Set(std::move(second)), context.settings.validation()};
  }

  // A game is held out by its key alone, so it stays held out in every later fit.
  Set& For(uint64_t key) {
    return Random(key).Uniform() < share && training.size() > 0 ? validation : training;
  }

  uint64_t size() const { return training.size() + validation.size(); }

  absl::Status Finish() {
    if (training.size() == 0) return BadInput("the data has no positions to learn from");
    SUMITO_RETURN_IF_ERROR(training.Flush());
    return validation.Flush();
  }

  void Report(v1::FitReport& report) const {
    report.set_positions(size());
    report.set_validation_positions(validation.size());
    if (validation.size() == 0 && share > 0)
      report.add_warnings("there is too little data to hold any out for validation");
  }
};

class FitInput {
 public:
  // All three must outlive this.
  FitInput(const FitContext& context, std::span<const v1::DataSource> sources,
           const JobReader& read_job);

  const FitContext& context() const { return context_; }
  std::span<const v1::DataSource> sources() const { return sources_; }
  DataNotes& notes() { return notes_; }

  // ReadSamples() will first show `watcher` the positions as they come, before any is left out.
  void Watch(SampleSink watcher) { watcher_ = std::move(watcher); }

  // Gives the sink every position that passes the filter.
  absl::Status ReadSamples(const SampleSink& sink);

  // Call once the data is read. Fails unless the fit will have the memory that it needs.
  absl::Status CheckMemory(const FitSize& size);
  // An error that names the memory needed for the data met so far.
  absl::Status OutOfMemory() const;

  // Adds what reading left out.
  void Report(v1::FitReport& report) const;

 private:
  uint64_t MemoryNeeded() const;

  const FitContext& context_;
  std::span<const v1::DataSource> sources_;
  const JobReader& read_job_;
  SampleSink watcher_;
  SampleFilter filter_;
  DataNotes notes_;
  uint64_t memory_limit_;
  FitSize size_;
};

// The ModelInfo::fit of a model that learns from the positions themselves.
template <absl::StatusOr<Fitted> (*FitModel)(const FitContext&, const SampleSet& training,
                                             const SampleSet& validation)>
absl::StatusOr<Fitted> FitOnPositions(FitInput& input) {
  SUMITO_ASSIGN_OR_RETURN(auto data, SplitData<SampleSet>::Create(input.context()));
  SUMITO_RETURN_IF_ERROR(input.ReadSamples(
      [&](std::span<Sample> samples, uint64_t key) { return data.For(key).Add(samples); }));
  SUMITO_RETURN_IF_ERROR(data.Finish());
  SUMITO_RETURN_IF_ERROR(input.CheckMemory({.positions = data.size()}));
  SUMITO_ASSIGN_OR_RETURN(Fitted fitted, FitModel(input.context(), data.training, data.validation));
  data.Report(fitted.report);
  return fitted;
}

}  // namespace sumito
