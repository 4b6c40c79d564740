// Checking a spec and filling in its defaults, and what follows from a spec whatever its kind.
#pragma once

#include <cstdint>
#include <string_view>

#include "coordinator/jobs/job_kind.h"

namespace sumito {

// For a spec whose engines are resolved. Afterwards it depends on no default.
absl::Status ResolveSpec(v1::JobSpec& spec, JobInputs& inputs);

// Gives a spec from version 1 of the store the defaults that it ran with.
void UpgradeVersion1Spec(v1::JobSpec& spec);

// `flag` is what the user would change.
absl::Status CheckGames(uint64_t games, std::string_view flag = "--games");
// Makes the game's first layout the start, unless there is one.
void ResolveStart(v1::JobSpec& spec, const Variant& variant);
// Rounds up to whole units.
inline uint64_t UnitsFor(uint64_t games, const Variant& variant) {
  return (games + variant.sides() - 1) / variant.sides();
}

// Whether any worker would repeat this job's units exactly.
bool IsReproducible(const v1::JobSpec& spec);
// Whether its engines can be expected to repeat a game when they repeat an opening.
bool RepeatsGames(const v1::JobSpec& spec);
bool UsesExternalEngines(const v1::JobSpec& spec);
bool UsesClocks(const v1::JobSpec& spec);
bool IsRated(const v1::JobSpec& spec);
// What a worker must have to play one of its games. The platform is left open.
v1::Needs NeedsOfGames(const v1::JobSpec& spec, const Variant& variant);

}  // namespace sumito
