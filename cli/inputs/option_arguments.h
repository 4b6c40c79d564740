// The options to tune, as `--option` names them and as the engine declares them.
#pragma once

#include <string>

#include "cli/client/session.h"
#include "coordinator/jobs/tune/tuned_options.h"
#include "eval/records/records.h"

namespace sumito {

struct TunableEngine {
  v1::Engine engine;
  // With the engine's own values as the starts.
  TunedOptions options;
};

// A UAI engine is started here to ask it.
absl::StatusOr<TunableEngine> InspectEngine(const std::string& argument, const v1::RuleSet& rules,
                                            Session& session, const std::string& data_directory);

}  // namespace sumito
