// From data to weights, for every model.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "eval/fit/fitting.h"
#include "eval/models/model_table.h"

namespace sumito {

absl::StatusOr<v1::Model> ParseModel(std::string_view name);
std::string_view ModelName(v1::Model model);

// Checks the ranges, and fills in every default but the threads, for a fit from scratch.
absl::StatusOr<v1::FitSettings> ResolveFitSettings(v1::FitSettings settings);

// The same for a fit that starts from `start`, or from scratch if that is null. Only its model, its
// hidden units and whether it has a policy are read. Resolving the result again changes nothing, in
// this release or a later one.
absl::StatusOr<v1::FitSettings> ResolveFitSettings(v1::FitSettings settings,
                                                   const v1::WeightsFile* start);

// Gives the sink the positions of a stored job.
using JobReader = std::function<absl::Status(uint64_t job, const SampleSink& sink)>;

// Reads the data once, holding out whole games for validation, and fits the settings' model. At one
// SIMD level, the result is the same on any number of threads and from any checkpoint. A lack of
// memory is a kResourceExhausted error that names the size needed.
absl::StatusOr<Fitted> Fit(const FitContext& context, std::span<const v1::DataSource> data,
                           const JobReader& read_job);

// Fit(), on files alone. It does not matter how a list of games is cut into files.
absl::StatusOr<Fitted> FitFiles(const FitContext& context, std::span<const std::string> paths);

// Reads a file as Fit() would, and keeps nothing.
absl::StatusOr<FitSize> MeasureDataFile(const std::string& path, const Rules& rules,
                                        const v1::FitSettings& settings);
// The same, but past the first chunk it trusts the checksums of games in Sumito's own format.
absl::Status CheckDataFile(const std::string& path, const Rules& rules,
                           const v1::FitSettings& settings);

// The most bytes that a process needs for a fit with these resolved settings, checkpoints included.
uint64_t EstimateFitMemory(const Rules& rules, const v1::FitSettings& settings,
                           const FitSize& size);

}  // namespace sumito
