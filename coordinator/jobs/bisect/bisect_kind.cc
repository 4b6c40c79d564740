#include <algorithm>
#include <bit>
#include <cmath>

#include "coordinator/jobs/bisect/bisect.pb.h"
#include "coordinator/jobs/bisect/bisect_job.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

// A short lag needs the fewest games, and is for searches that one machine ends in a minute or so.
constexpr uint32_t kNarrowBisectLag = 32;
constexpr double kNarrowBisectNodes = 3e6;
constexpr double kMinWideBisectLag = 1024;
constexpr double kMaxWideBisectLag = 8192;
// A wide search would have every version built.
constexpr double kMinBisectLagWithBuilds = 64;

uint32_t UsualBisectLag(const v1::JobSpec& spec) {
  // Each halving of the versions takes about 130 pairs at 50 Elo.
  const double pairs =
      std::min(static_cast<double>(spec.bisect().max_games()) / 2,
               130 * std::pow(50 / spec.bisect().elo(), 2) * std::log2(spec.engines_size()));
  if (std::ranges::any_of(spec.engines(), HasSource))
    return static_cast<uint32_t>(std::clamp(pairs / 8, kMinBisectLagWithBuilds, kMaxWideBisectLag));
  uint64_t nodes = 0;
  for (const v1::Engine& engine : spec.engines()) {
    const v1::Limit& limit = LimitFor(engine, spec.conditions());
    nodes = std::max(
        nodes, limit.depth() > 0 ? uint64_t{100} << std::min(limit.depth(), 40U) : limit.nodes());
  }
  if (IsReproducible(spec) && pairs * static_cast<double>(nodes) <= kNarrowBisectNodes)
    return kNarrowBisectLag;
  return static_cast<uint32_t>(std::clamp(pairs / 8, kMinWideBisectLag, kMaxWideBisectLag));
}

absl::Status ResolveBisect(v1::JobSpec& spec, const Variant& /*variant*/, JobInputs& /*inputs*/) {
  v1::BisectSpec& bisect = *spec.mutable_bisect();
  if (bisect.elo() == 0) bisect.set_elo(50);
  if (bisect.confidence() == 0) bisect.set_confidence(0.97);
  if (bisect.max_games() == 0) bisect.set_max_games(100'000);
  if (!(bisect.elo() > 0 && bisect.elo() <= 300))
    return BadInput("--elo must be above 0 and at most 300");
  if (!(bisect.confidence() > 0.5 && bisect.confidence() < 1))
    return BadInput("--confidence must lie between 0.5 and 1");
  if (spec.lag() == 0) {
    spec.set_lag(UsualBisectLag(spec));
    bisect.set_wide(spec.lag() > kNarrowBisectLag &&
                    std::ranges::none_of(spec.engines(), HasSource));
  }
  return CheckGames(bisect.max_games(), "--max-games");
}

void UpgradeBisect(v1::JobSpec& spec, const Variant& /*variant*/) {
  v1::BisectSpec& bisect = *spec.mutable_bisect();
  if (bisect.elo() == 0) bisect.set_elo(50);
  if (bisect.confidence() == 0) bisect.set_confidence(0.97);
  if (bisect.max_games() == 0) bisect.set_max_games(100'000);
  if (spec.lag() == 0) spec.set_lag(32);
}

void PrintBisect(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::BisectResult>(job.result());
  Table table({"Earlier", "Later", ">Games", ">Later's Elo", ">±"});
  for (const v1::BisectResult::Comparison& step : result.steps()) {
    const auto [elo, margin] = EloCells(step.elo(), step.elo95(), step.games(), 2);
    table.Add({step.earlier(), step.later(), Grouped(step.games()), elo, margin});
  }
  out.Add(std::move(table));
  for (const v1::BisectResult::Skipped& skipped : result.skipped())
    out.Line("Stepped over {}: {}", skipped.name(), skipped.reason());
  out.Line("{} games: {}", Grouped(result.tally().games()), job.headline());
  if (result.has_commit()) out.Line("Commit {}: {}", result.commit(), result.subject());
  PrintTally(result.tally(), out);
}

v1::Conclusion ConcludeBisect(const v1::JobStatus& job) {
  const v1::BisectResult::Verdict verdict = Unwrap<v1::BisectResult>(job.result()).verdict();
  return verdict == v1::BisectResult::found || verdict == v1::BisectResult::none ? v1::POSITIVE
                                                                                 : v1::INCONCLUSIVE;
}

}  // namespace

extern const JobKind kBisectKind = {
    .name = "bisect",
    .matches = [](const v1::JobSpec& spec) { return spec.has_bisect(); },
    .result_type = v1::BisectResult::descriptor,
    .min_engines = 2,
    .max_engines = kMaxJobEngines,
    .two_players_only = true,
    .rated = true,
    .resolve = ResolveBisect,
    .start = StartWithOpenings<BisectJob>,
    .print = PrintBisect,
    .is_adaptive = AlwaysAdaptive,
    .conclude = ConcludeBisect,
    .upgrade_version1 = UpgradeBisect};

}  // namespace sumito
