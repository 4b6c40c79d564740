// The options that `tune` and `spsa` work on: their ranges, and their values as text.
#pragma once

#include <string>

#include "coordinator/jobs/tune/tune.pb.h"
#include "coordinator/stats/tuning/axis.h"
#include "core/status/status.h"

namespace sumito {

using TunedOptions = google::protobuf::RepeatedPtrField<v1::TunedOption>;

// NAME or NAME=LO:HI.
absl::StatusOr<v1::TunedOption> ParseOptionArgument(const std::string& text);

// What a built-in engine declares, with its own values as the starts.
absl::StatusOr<TunedOptions> BuiltInOptions(const v1::Engine& engine);

// Whether tuning "all" options should take this one. `timed` says whether games have a clock.
bool IsWorthTuning(const v1::TunedOption& option, bool timed);

// Completes each of `asked` from the option of its name in `declared`, and checks it.
absl::Status CompleteOptions(const TunedOptions& declared, TunedOptions& asked);
// Adds those of `declared` that are worth tuning and not asked for yet.
void AddAllOptions(const TunedOptions& declared, bool built_in, bool timed, TunedOptions& asked);

// With no step sizes, so that the coordinator chooses them.
absl::Status AddSpsaParameters(const TunedOptions& options, v1::SpsaSpec& spsa);

// For options that are complete.
Axis AxisOf(const v1::TunedOption& option);
std::string FormatOptionValue(const v1::TunedOption& option, double value);

}  // namespace sumito
