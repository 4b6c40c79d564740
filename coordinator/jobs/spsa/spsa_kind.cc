#include <algorithm>
#include <cmath>
#include <set>

#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/match/match_job.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/spsa/spsa.pb.h"
#include "coordinator/jobs/spsa/spsa_job.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// The job keeps θ for each pair in play, and this many numbers in all.
constexpr uint64_t kMaxLaggedValues = 1 << 24;

// A sixteenth of the run, over which θ moves little.
uint32_t UsualSpsaLag(const v1::SpsaSpec& spsa, const Variant& variant) {
  return std::clamp<uint64_t>(
      std::min(UnitsFor(spsa.games(), variant) / 16, kMaxLaggedValues / spsa.parameters_size()), 64,
      8192);
}

void ChooseSteps(uint64_t iterations, v1::SpsaParameter& p) {
  if (!(p.min() < p.max())) return;
  const Axis::Kind kind = p.integer() ? Axis::Kind::kInteger : Axis::Kind::kReal;
  const SpsaSteps steps = ChooseSpsaSteps({kind, p.min(), p.max(), p.start()}, iterations);
  p.set_c_end(steps.c_end);
  p.set_r_end(steps.r_end);
}

absl::Status CheckSpsaParameter(const v1::SpsaParameter& p, v1::Engine engine) {
  const std::string where = "the parameter " + Quote(p.name());
  if (!(p.min() <= p.start() && p.start() <= p.max() && p.max() - p.min() < 1e15 && p.c_end() > 0 &&
        p.c_end() < 1e15 && p.r_end() > 0 && p.r_end() < 1e6) ||
      (p.integer() && std::ceil(p.min()) > p.max())) {
    return BadInput("{} needs min <= start <= max, and c_end and r_end above 0", where);
  }
  for (const double end : {std::ceil(p.min()), std::floor(p.max())}) {
    SUMITO_RETURN_IF_ERROR(
        Within(where, SetEngineOption(engine, p.name(), std::to_string(std::llround(end)))));
  }
  return absl::OkStatus();
}

absl::Status ResolveSpsa(v1::JobSpec& spec, const Variant& variant, JobInputs& /*inputs*/) {
  v1::SpsaSpec& spsa = *spec.mutable_spsa();
  if (spsa.parameters().empty() || spsa.parameters_size() > 10'000)
    return BadInput("SPSA needs from 1 to 10000 parameters");
  std::set<std::string> names;
  for (v1::SpsaParameter& p : *spsa.mutable_parameters()) {
    if (!names.insert(Lower(p.name())).second)
      return BadInput("the parameter {} appears twice", Quote(p.name()));
    if (spec.engines(0).has_built_in()) p.set_integer(true);
    if (p.c_end() == 0 && p.r_end() == 0) ChooseSteps(UnitsFor(spsa.games(), variant), p);
    SUMITO_RETURN_IF_ERROR(CheckSpsaParameter(p, spec.engines(0)));
  }
  if (spec.lag() == 0) spec.set_lag(UsualSpsaLag(spsa, variant));
  if (spsa.has_test()) {
    spsa.mutable_test()->mutable_sprt();
    SUMITO_RETURN_IF_ERROR(ResolveMatchSpec(*spsa.mutable_test()));
  }
  return CheckGames(spsa.games());
}

void PrintSpsa(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::SpsaResult>(job.result());
  Table table({"Parameter", ">Start", ">Tuned"});
  for (int i = 0; i < std::min(result.parameters_size(), result.params_size()); ++i) {
    const v1::NamedNumber& tuned = result.params(i);
    table.Add(
        {tuned.name(), fmt::format("{:g}", result.parameters(i).start()),
         tuned.has_whole() ? std::to_string(tuned.whole()) : fmt::format("{:g}", tuned.real())});
  }
  out.Add(std::move(table));
  PrintTally(result.tally(), out);
  if (result.has_engine()) out.Line("Registered as {}", result.engine());
  out.Add(Document::StateLine());
  if (result.has_sprt()) out.Add(result.sprt());
}

v1::Conclusion ConcludeSpsa(const v1::JobStatus& job) {
  return Unwrap<v1::SpsaResult>(job.result()).sprt().conclusion();
}

JobNames NameSpsaProducts(v1::JobSpec& spec, uint64_t id) {
  if (spec.spsa().name().empty()) spec.mutable_spsa()->set_name(fmt::format("spsa{}", id));
  return {.engine = spec.spsa().name()};
}

void UpgradeSpsa(v1::JobSpec& spec, const Variant& /*variant*/) {
  if (spec.lag() == 0) spec.set_lag(64);
}

}  // namespace

extern const JobKind kSpsaKind = {
    .name = "spsa",
    .matches = [](const v1::JobSpec& spec) { return spec.has_spsa(); },
    .result_type = v1::SpsaResult::descriptor,
    .resolve = ResolveSpsa,
    .start = StartWithOpenings<SpsaJob, /*kAlwaysCycle=*/true>,
    .print = PrintSpsa,
    .is_adaptive = AlwaysAdaptive,
    .conclude = ConcludeSpsa,
    .name_products = NameSpsaProducts,
    .upgrade_version1 = UpgradeSpsa};

}  // namespace sumito
