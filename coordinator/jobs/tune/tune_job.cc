#include "coordinator/jobs/tune/tune_job.h"

#include <algorithm>

#include "coordinator/jobs/checkpoint.h"
#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/tune/tuned_options.h"
#include "coordinator/stats/choosing/intervals.h"
#include "core/text/strings.h"
#include "eval/engines/built_in.h"

namespace sumito {
namespace {

// A report works out at most this many effects again, so that none takes long.
constexpr int kEffectsPerReport = 8;

Tuner MakeTuner(const v1::TuneSpec& tune, int sides, uint32_t lag) {
  std::vector<Axis> axes(tune.options_size());
  std::ranges::transform(tune.options(), axes.begin(), AxisOf);
  return {axes, sides, tune.model_seed(), tune.earlier().empty() ? lag : tune.earlier(0).lag()};
}

void AddOverrides(const v1::TuneSpec& tune, const std::vector<double>& values, v1::Unit& out) {
  Settings& settings = *out.add_overrides()->mutable_options();
  for (int i = 0; i < tune.options_size(); ++i)
    AddSetting(settings, tune.options(i).name(), FormatOptionValue(tune.options(i), values[i]));
}

void AddParam(const v1::TunedOption& option, double value, v1::TuneResult& result) {
  v1::TuneResult::Param& param = *result.add_params();
  param.set_name(option.name());
  const std::string text = FormatOptionValue(option, value);
  if (option.type() == v1::TunedOption::INTEGER) param.set_whole(std::llround(value));
  if (option.type() == v1::TunedOption::REAL)
    param.set_real(ParseNumber<double>(text).value_or(value));
  if (option.type() == v1::TunedOption::CHECK) param.set_check(value != 0);
  if (option.type() == v1::TunedOption::COMBO) param.set_choice(text);
}

void AddEffect(const v1::TunedOption& option, const OptionEffect& found, v1::TuneResult& result) {
  const auto tenths = [](double elo) { return std::round(10 * elo) / 10 + 0.0; };
  const auto played = [&](double value) {
    return ParseNumber<double>(fmt::format("{:.13g}", value)).value_or(value) + 0.0;
  };
  v1::TuneResult::Effect& effect = *result.add_effects();
  effect.set_name(option.name());
  effect.set_start(option.start());
  effect.set_value(played(found.value));
  effect.set_low(played(found.low));
  effect.set_high(played(found.high));
  effect.set_elo(tenths(found.elo));
  effect.set_elo95(tenths(found.elo95));
  effect.set_effective(found.effective);
  *effect.mutable_choices() = option.choices();
  for (const double value : found.crashes) effect.add_crashes(played(value));
  for (const auto& [value, elo, low, high] : found.curve) {
    v1::Numbers& point = *effect.add_curve();
    for (const double number : {played(value), tenths(elo), tenths(low), tenths(high)})
      point.add_values(number);
  }
}

}  // namespace

uint64_t LearningUnits(const v1::TuneSpec& tune, const Variant& variant) {
  return UnitsFor(tune.games(), variant) - UnitsFor(tune.check_games(), variant);
}

absl::StatusOr<std::unique_ptr<Job>> TuneJob::Start(const v1::JobSpec& spec, const Variant& variant,
                                                    JobInputs& inputs) {
  if (Unwrap<v1::TuneSpec>(spec.other()).revision() != Tuner::kRevision)
    return BadInput("this tune placed its games by another revision of the model");
  SUMITO_ASSIGN_OR_RETURN(Openings openings,
                          Openings::Create(spec, variant, inputs, /*cycle=*/true));
  auto job = std::make_unique<TuneJob>(spec, variant, std::move(openings));
  SUMITO_RETURN_IF_ERROR(job->LearnEarlierTunes(inputs));
  return job;
}

TuneJob::TuneJob(const v1::JobSpec& spec, const Variant& variant, Openings openings)
    : TuningJob(spec, variant, std::move(openings)),
      tune_(Unwrap<v1::TuneSpec>(spec.other())),
      learning_units_(LearningUnits(tune_, variant)),
      check_units_(UnitsFor(tune_.check_games(), variant)),
      tuner_(MakeTuner(tune_, variant.sides(), spec.lag())),
      check_(variant.sides()) {
  const uint64_t book = this->openings().book_size();
  if (book == 0 || book >= ExpectedUnits() || !RepeatsGames(spec) || spec.openings().reuse())
    return;
  check_units_ = std::min(check_units_, book);
  Warn(
      fmt::format("the book has only {} openings, so the values may be fitted to those, and the "
                  "gain is measured "
                  "on at most that many pairs",
                  book));
}

absl::Status TuneJob::LearnEarlierTunes(JobInputs& inputs) {
  for (int i = 0; i < tune_.earlier_size(); ++i) {
    const v1::TuneSpec::Earlier& earlier = tune_.earlier(i);
    SUMITO_RETURN_IF_ERROR(inputs.ReadUnits(earlier.job(), earlier.units(),
                                            [&](const v1::UnitSummary& unit) { Learn(unit); }));
    tuner_.Refit();
    tuner_.Resume(i + 1 < tune_.earlier_size() ? tune_.earlier(i + 1).lag() : spec().lag());
  }
  earlier_units_ = tuner_.folded();
  return absl::OkStatus();
}

// A built-in engine's games may set any search option, the later ones too.
v1::Needs TuneJob::Needs() const {
  v1::Needs needs = TuningJob::Needs();
  if (spec().engines(0).has_built_in()) needs.add_abilities(v1::EXTENDED_PLAY);
  return needs;
}

uint64_t TuneJob::Horizon() const {
  return settled_.empty() ? std::min(folded() + spec().lag(), learning_units_) : ExpectedUnits();
}

void TuneJob::PlanUnit(uint64_t unit, v1::Unit& out) const {
  PlanPair(unit, 0, 0, out);
  if (unit >= learning_units_) return AddOverrides(tune_, settled_, out);
  for (const std::vector<double>& values : tuner_.Plan(earlier_units_ + unit))
    AddOverrides(tune_, values, out);
}

void TuneJob::Learn(const v1::UnitSummary& unit) {
  std::array<bool, 2> crashed{};
  for (int game = 0; game < unit.games_size(); ++game) {
    // Running out of time now and then is only a weakness.
    const v1::Outcome& outcome = unit.games(game);
    if (IsForfeit(outcome) && outcome.termination() != v1::TIME_FORFEIT)
      crashed[outcome.points(game) == 0 ? 0 : 1] = true;
  }
  tuner_.Fold(static_cast<double>(PairPoints(unit)) / (kGamePoints * variant().sides()), crashed);
}

void TuneJob::FoldResult(const v1::UnitSummary& unit) {
  folded() <= learning_units_ ? Learn(unit) : check_.Add(PairPoints(unit));
}

void TuneJob::RunSlowWork() {
  tuner_.Refit();
  settled_ = tuner_.Best();
  effects_.clear();
  RefreshEffects();
}

void TuneJob::TransferState(Checkpoint& checkpoint) {
  openings().Transfer(checkpoint);
  checkpoint(tuner_, settled_, check_);
  if (checkpoint.is_restoring()) effects_.clear();
}

void TuneJob::RefreshEffects() const {
  const uint64_t now = tuner_.folded();
  while (std::ssize(effects_) < tune_.options_size())
    effects_.emplace_back(tuner_.Describe(effects_.size()), now);
  for (int i = 0; i < kEffectsPerReport; ++i) {
    const auto oldest = std::ranges::min_element(effects_, {}, [](auto& e) { return e.second; });
    if (now - oldest->second <= now / 20) break;
    *oldest = {tuner_.Describe(oldest - effects_.begin()), now};
  }
}

v1::Engine TuneJob::TunedEngine() const {
  v1::Engine engine = spec().engines(0);
  engine.set_name(tune_.name());
  for (int i = 0; i < tune_.options_size(); ++i) {
    const v1::TunedOption& option = tune_.options(i);
    SetEngineOption(engine, option.name(), FormatOptionValue(option, settled_[i]))
        .IgnoreError();  // Checked on submission.
  }
  return Identified(std::move(engine));
}

StepPlan TuneJob::PlanSteps(double /*seconds*/) {
  return RegisterAndTest(TunedEngine(), spec().engines(0),
                         tune_.has_test() ? &tune_.test() : nullptr);
}

void TuneJob::ReportResult(const v1::GameTally& tally, v1::JobStatus& status) const {
  v1::TuneResult result;
  *result.mutable_tally() = tally;
  result.set_model_games(tuner_.folded() * variant().sides());
  RefreshEffects();
  std::vector<std::string> values;
  for (int i = 0; i < tune_.options_size(); ++i) {
    const v1::TunedOption& option = tune_.options(i);
    const OptionEffect& effect = effects_[i].first;
    AddParam(option, effect.value, result);
    AddEffect(option, effect, result);
    values.push_back(option.name() + '=' + FormatOptionValue(option, effect.value));
  }
  const std::string prefix = spec().engines(0).has_external() ? "option." : "";
  result.set_overrides(prefix + Join(values, ',' + prefix));
  values.resize(std::min<size_t>(values.size(), 3));
  std::string headline = Join(values, ", ");
  if (check_.units() > 0) {
    result.set_check_games(check_.units() * variant().sides());
    *result.mutable_check() = EloResultOf(check_);
    result.set_gain(result.check().elo());
    result.set_gain95(SoundMargin(check_));
    headline += "; gain " + FormatElo(result.check());
  }
  if (HasAllUnits()) {
    result.set_engine(tune_.name());
    *status.mutable_product() = TunedEngine();
  }
  ReportWithTest(result, headline, status);
}

}  // namespace sumito
