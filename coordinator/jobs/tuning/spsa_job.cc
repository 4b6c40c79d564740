#include "coordinator/jobs/tuning/spsa_job.h"

#include <algorithm>

#include "coordinator/jobs/engines.h"
#include "core/random/random.h"
#include "eval/engines/built_in.h"

namespace sumito {
namespace {

constexpr double kAlpha = 0.602;
constexpr double kGamma = 0.101;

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

SpsaGains GainsAt(const v1::SpsaParameter& parameter, uint64_t k, uint64_t iterations) {
  const auto n = static_cast<double>(iterations);
  const auto at = static_cast<double>(k);
  const double c = parameter.c_end() * std::pow(n / at, kGamma);
  const double a = parameter.r_end() * parameter.c_end() * parameter.c_end() *
                   std::pow((n / 10 + n) / (n / 10 + at), kAlpha);
  return {c, a / (c * c)};
}

double SpsaStep(const v1::SpsaParameter& parameter, const SpsaGains& gains, double theta, int sign,
                double lead) {
  return std::clamp(theta + gains.r * gains.c * sign * lead, parameter.min(), parameter.max());
}

SpsaJob::SpsaJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
    : PairedJob(spec, variant, std::move(openings)) {
  for (const v1::SpsaParameter& parameter : spec.spsa().parameters())
    theta_.push_back(parameter.start());
  for (uint32_t i = 0; i < (spec.lag() > 0 ? spec.lag() : 64); ++i) PlanAnother();
}

void SpsaJob::PlanAnother() {
  if (folded() + planned_.size() < ExpectedUnits()) planned_.push_back(theta_);
}

int SpsaJob::SignOf(uint64_t unit, size_t parameter) const {
  return (Mix(Mix(spec().seed() + 3, unit), parameter) & 1) != 0 ? 1 : -1;
}

void SpsaJob::Plan(uint64_t unit, v1::Unit& out) const {
  PlanPair(unit, 0, 0, out);
  Random random(Mix(spec().seed() + 4, unit));
  for (const int direction : {1, -1}) {
    Settings& options = *out.add_overrides()->mutable_options();
    for (size_t i = 0; i < theta_.size(); ++i) {
      const v1::SpsaParameter& parameter = spec().spsa().parameters(static_cast<int>(i));
      const double pushed =
          planned_[unit - folded()][i] +
          direction * SignOf(unit, i) * GainsAt(parameter, unit + 1, ExpectedUnits()).c;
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
  planned_.pop_front();
  PlanAnother();
}

std::string SpsaJob::Report(Json& report, v1::JobStatus& status) const {
  v1::Engine tuned = spec().engines(0);
  tuned.set_name(spec().spsa().name());
  std::string headline;
  for (size_t i = 0; i < theta_.size(); ++i) {
    const v1::SpsaParameter& parameter = spec().spsa().parameters(static_cast<int>(i));
    const double value = Settle(parameter, theta_[i], 0.5);
    report["params"][parameter.name()] =
        parameter.integer() ? Json(std::llround(value)) : Json(value);
    report["parameters"].push_back({{"name", parameter.name()},
                                    {"start", parameter.start()},
                                    {"theta", theta_[i]},
                                    {"min", parameter.min()},
                                    {"max", parameter.max()}});
    SetEngineOption(tuned, parameter.name(), FormatValue(parameter, value))
        .IgnoreError();  // Checked on submission.
    if (i < 3)
      headline += fmt::format("{}{} {:.4g}", i > 0 ? ", " : "", parameter.name(), theta_[i]);
  }
  report["trace"] = trace_.points();
  if (IsDone()) {
    report["engine"] = tuned.name();
    *status.mutable_product() = Identified(std::move(tuned));
  }
  return headline;
}

}  // namespace sumito
