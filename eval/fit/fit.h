// From data to weights, for every model.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "eval/fit/fitting.h"

namespace sumito {

absl::StatusOr<v1::Model> ParseModel(std::string_view name);
std::string_view ModelName(v1::Model model);

// Checks the ranges, and fills in every default but the threads.
absl::StatusOr<v1::FitSettings> ResolveFitSettings(v1::FitSettings settings);

// Gives the sink the positions of a stored job.
using JobReader = std::function<absl::Status(uint64_t job, const SampleSink& sink)>;

// Reads the data once, holding out whole games for validation, and fits the settings' model.
absl::StatusOr<Fitted> Fit(const FitContext& context, std::span<const v1::DataSource> data,
                           const JobReader& read_job);

// Reads a file as Fit() would, and keeps nothing.
absl::Status CheckDataFile(const std::string& path, const Rules& rules,
                           const v1::FitSettings& settings);

}  // namespace sumito
