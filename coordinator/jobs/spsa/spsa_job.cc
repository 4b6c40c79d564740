#include "coordinator/jobs/spsa/spsa_job.h"

#include <algorithm>
#include <cmath>

#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/spsa/spsa.pb.h"
#include "core/random/random.h"
#include "eval/engines/built_in.h"

namespace sumito {
namespace {

// An integer goes up with a chance equal to its fraction, if `dither` is uniform in [0, 1).
double Settle(const v1::SpsaParameter& parameter, double value, double dither) {
  if (!parameter.integer()) return std::clamp(value, parameter.min(), parameter.max());
  return std::clamp(std::floor(value + dither), std::ceil(parameter.min()),
                    std::floor(parameter.max()));
}

std::string FormatValue(const v1::SpsaParameter& parameter, double value) {
  return parameter.integer() ? std::to_string(std::llround(value)) : fmt::format("{:.8g}", value);
}

}  // namespace

double SpsaStep(const v1::SpsaParameter& parameter, const SpsaGains& gains, double theta, int sign,
                double lead) {
  return std::clamp(theta + gains.r * gains.c * sign * lead, parameter.min(), parameter.max());
}

SpsaJob::SpsaJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
    : TuningJob(spec, variant, std::move(openings)) {
  for (const v1::SpsaParameter& parameter : spec.spsa().parameters())
    start_.push_back(parameter.start());
  theta_ = start_;
}

const std::vector<double>& SpsaJob::ThetaFor(uint64_t unit) const {
  const uint64_t lag = spec().lag();
  return unit < lag ? start_ : history_[unit - std::max(lag, folded())];
}

int SpsaJob::SignOf(uint64_t unit, size_t parameter) const {
  return (Mix(Mix(spec().seed() + 3, unit), parameter) & 1) != 0 ? 1 : -1;
}

void SpsaJob::PlanUnit(uint64_t unit, v1::Unit& out) const {
  PlanPair(unit, 0, 0, out);
  Random random(Mix(spec().seed() + 4, unit));
  for (const int direction : {1, -1}) {
    Settings& options = *out.add_overrides()->mutable_options();
    for (size_t i = 0; i < theta_.size(); ++i) {
      const v1::SpsaParameter& parameter = spec().spsa().parameters(static_cast<int>(i));
      const double pushed = ThetaFor(unit)[i] + direction * SignOf(unit, i) *
                                                    GainsAt(parameter, unit + 1, ExpectedUnits()).c;
      AddSetting(options, parameter.name(),
                 FormatValue(parameter, Settle(parameter, pushed, random.Uniform())));
    }
  }
}

void SpsaJob::FoldResult(const v1::UnitSummary& unit) {
  // Between equals a unit is worth one game's points; with two sides this is wins less losses.
  const double lead = 2 * (static_cast<double>(PairPoints(unit)) / kGamePoints - 1);
  for (size_t i = 0; i < theta_.size(); ++i) {
    const v1::SpsaParameter& parameter = spec().spsa().parameters(static_cast<int>(i));
    theta_[i] = SpsaStep(parameter, GainsAt(parameter, folded(), ExpectedUnits()), theta_[i],
                         SignOf(folded() - 1, i), lead);
  }
  if (trace_.IsDue(folded())) {
    std::vector<double> point = {static_cast<double>(games())};
    for (const double value : theta_) point.push_back(static_cast<float>(value));
    trace_.Add(std::move(point));
  }
  if (folded() > spec().lag()) history_.pop_front();
  if (folded() + spec().lag() <= ExpectedUnits()) history_.push_back(theta_);
}

void SpsaJob::TransferState(Checkpoint& checkpoint) {
  openings().Transfer(checkpoint);
  checkpoint(theta_, history_, trace_);
}

v1::Engine SpsaJob::EngineAt(const std::vector<double>& values, const std::string& name) const {
  v1::Engine engine = spec().engines(0);
  engine.set_name(name);
  for (size_t i = 0; i < values.size(); ++i) {
    const v1::SpsaParameter& parameter = spec().spsa().parameters(static_cast<int>(i));
    SetEngineOption(engine, parameter.name(),
                    FormatValue(parameter, Settle(parameter, values[i], 0.5)))
        .IgnoreError();  // Checked on submission.
  }
  return Identified(std::move(engine));
}

// The test's starting point is the engine with the list's start values, on fresh openings.
StepPlan SpsaJob::PlanSteps(double /*seconds*/) {
  const v1::SpsaSpec& spsa = spec().spsa();
  return RegisterAndTest(EngineAt(theta_, spsa.name()), EngineAt(start_, ""),
                         spsa.has_test() ? &spsa.test() : nullptr);
}

void SpsaJob::ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const {
  v1::SpsaResult result;
  *result.mutable_tally() = tally;
  std::string headline;
  for (size_t i = 0; i < theta_.size(); ++i) {
    const v1::SpsaParameter& parameter = spec().spsa().parameters(static_cast<int>(i));
    const double value = Settle(parameter, theta_[i], 0.5);
    v1::NamedNumber& tuned = *result.add_params();
    tuned.set_name(parameter.name());
    parameter.integer() ? tuned.set_whole(std::llround(value)) : tuned.set_real(value);
    v1::SpsaResult::Parameter& shown = *result.add_parameters();
    shown.set_name(parameter.name());
    shown.set_start(parameter.start());
    shown.set_theta(theta_[i]);
    shown.set_min(parameter.min());
    shown.set_max(parameter.max());
    if (i < 3)
      headline += fmt::format("{}{} {:.4g}", i > 0 ? ", " : "", parameter.name(), theta_[i]);
  }
  trace_.CopyTo(*result.mutable_trace());
  if (HasAllUnits()) {
    result.set_engine(spec().spsa().name());
    *status.mutable_product() = EngineAt(theta_, result.engine());
  }
  ReportWithTest(result, headline, status);
}

}  // namespace sumito
