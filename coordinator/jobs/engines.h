// Making engine versions from others, and telling them apart.
#pragma once

#include <string>
#include <string_view>

#include "core/rules/rules.h"
#include "core/status/status.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

// Sets the identity: a hash of a built-in engine's game, weights, options and search revision, or
// of an external one's files or source, arguments and options, and of the limit and book of either.
v1::Engine Identified(v1::Engine engine);

// A built-in engine's option is checked here, and an external one's when it starts.
absl::Status SetEngineOption(v1::Engine& engine, std::string_view name, std::string_view value,
                             bool forced = false);

// `engine`, which searches, with other weights.
v1::Engine WithWeights(v1::Engine engine, const std::string& sha256, const std::string& name);

// `engine`, which searches, with its weights' policy in use. Stock options become the tuned ones,
// which rely on a policy.
v1::Engine UsingPolicy(v1::Engine engine, const Rules& rules);
bool UsesPolicy(const v1::Engine& engine);

// Whether it is a built-in engine that searches.
bool Searches(const v1::Engine& engine);

inline bool HasSource(const v1::Engine& engine) { return engine.external().has_source(); }

// The hashes of the files that it needs.
std::vector<std::string> FilesOf(const v1::Engine& engine);

}  // namespace sumito
