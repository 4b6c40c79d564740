#include <algorithm>

#include "coordinator/jobs/engines.h"
#include "coordinator/jobs/match/match_job.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/tune/tune_job.h"
#include "coordinator/jobs/tune/tuned_options.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr int kMaxTunedOptions = 100;

absl::Status InheritEarlierTune(v1::JobSpec& spec, v1::TuneSpec& tune, JobInputs& inputs) {
  SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus job, inputs.OtherJob(tune.extends()));
  if (!Holds<v1::TuneSpec>(job.spec().other()))
    return BadInput("job {} is a {}, and only a tune can be extended", job.id(), job.kind());
  if (job.state() == v1::RUNNING)
    return BadInput("job {} is still running; wait for it or pause it", job.id());
  const v1::Conditions given = spec.conditions();
  if (!tune.options().empty() || tune.all() || !spec.engines().empty() ||
      spec.openings().ByteSizeLong() > 0 || given.rules().ByteSizeLong() > 0 ||
      given.limit().ByteSizeLong() > 0 || given.adjudication().ByteSizeLong() > 0) {
    return BadInput(
        "a tune is extended with its own engine, options, game, limit and openings, so give none");
  }
  const auto earlier = Unwrap<v1::TuneSpec>(job.spec().other());
  if (earlier.revision() != Tuner::kRevision)
    return BadInput("job {} placed its games by another revision of the model", job.id());
  *spec.mutable_engines() = job.spec().engines();
  *spec.mutable_conditions() = job.spec().conditions();
  spec.mutable_conditions()->set_log_engines(given.log_engines());
  *spec.mutable_openings() = job.spec().openings();
  // Its test took the seed between.
  spec.set_seed(job.spec().seed() + 2);
  *tune.mutable_options() = earlier.options();
  *tune.mutable_earlier() = earlier.earlier();
  tune.set_model_seed(earlier.model_seed());
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(spec.conditions().rules()));
  v1::TuneSpec::Earlier& part = *tune.add_earlier();
  part.set_job(job.id());
  part.set_units(std::min(job.units(), LearningUnits(earlier, variant)));
  part.set_lag(job.spec().lag());
  return absl::OkStatus();
}

absl::Status ResolveTunedOptions(const v1::JobSpec& spec, v1::TuneSpec& tune) {
  v1::Engine engine = spec.engines(0);
  TunedOptions declared = tune.options();
  if (engine.has_built_in()) {
    SUMITO_ASSIGN_OR_RETURN(declared, BuiltInOptions(engine));
  }
  if (tune.all())
    AddAllOptions(declared, engine.has_built_in(), UsesClocks(spec), *tune.mutable_options());
  if (tune.options().empty() || tune.options_size() > kMaxTunedOptions) {
    return BadInput("tune takes from 1 to {} options, by --option or --all, not {}",
                    kMaxTunedOptions, tune.options_size());
  }
  SUMITO_RETURN_IF_ERROR(CompleteOptions(declared, *tune.mutable_options()));
  for (const v1::TunedOption& option : tune.options()) {
    SUMITO_RETURN_IF_ERROR(
        SetEngineOption(engine, option.name(), FormatOptionValue(option, option.start())));
    for (const std::string& choice : option.choices())
      SUMITO_RETURN_IF_ERROR(SetEngineOption(engine, option.name(), choice));
  }
  return absl::OkStatus();
}

absl::Status ResolveTuneGames(const Variant& variant, v1::TuneSpec& tune) {
  SUMITO_RETURN_IF_ERROR(CheckGames(tune.games()));
  // Fewer could not show even an effect of hundreds of Elo.
  const uint64_t options = tune.earlier().empty() ? tune.options_size() : 0;
  const uint64_t least = (30 + 10 * options) * variant.sides();
  if (tune.games() < least) {
    return BadInput(
        "{} games are too few for {} option{}: give --games {} at least, and {} or more for a "
        "useful answer",
        tune.games(), tune.options_size(), tune.options_size() == 1 ? "" : "s", least,
        std::max(2000, 250 * tune.options_size()));
  }
  if (tune.check_games() == 0) tune.set_check_games(tune.games() / 10);
  if (tune.check_games() > tune.games() / 2)
    return BadInput("--check-games is part of --games, and at most half of it");
  return absl::OkStatus();
}

absl::Status InheritTune(v1::JobSpec& spec, JobInputs& inputs) {
  auto tune = Unwrap<v1::TuneSpec>(spec.other());
  tune.clear_earlier();
  tune.set_model_seed(Mix(spec.seed(), 5));
  if (tune.extends() != 0) SUMITO_RETURN_IF_ERROR(InheritEarlierTune(spec, tune, inputs));
  Wrap(tune, *spec.mutable_other());
  return absl::OkStatus();
}

absl::Status ResolveTune(v1::JobSpec& spec, const Variant& variant, JobInputs& /*inputs*/) {
  auto tune = Unwrap<v1::TuneSpec>(spec.other());
  tune.set_revision(Tuner::kRevision);
  SUMITO_RETURN_IF_ERROR(ResolveTunedOptions(spec, tune));
  SUMITO_RETURN_IF_ERROR(ResolveTuneGames(variant, tune));
  if (tune.has_test()) {
    tune.mutable_test()->mutable_sprt();
    SUMITO_RETURN_IF_ERROR(ResolveMatchSpec(*tune.mutable_test()));
  }
  if (spec.lag() == 0)
    spec.set_lag(std::clamp<uint64_t>(UnitsFor(tune.games(), variant) / 32, 16, 8192));
  Wrap(tune, *spec.mutable_other());
  return absl::OkStatus();
}

// Strength from the least value tried to the greatest. A full block is the best, and each step down
// is a seventh of the greatest loss, or of 70 Elo if that is more.
std::string PlotCurve(const v1::TuneResult::Effect& effect) {
  constexpr int kColumns = 16;
  constexpr std::array kBlocks = {"█", "▇", "▆", "▅", "▄", "▃", "▂", "▁"};
  const auto& curve = effect.curve();
  const auto value_of = [](const v1::Numbers& point) { return point.values(0); };
  double deepest = 70;
  for (const v1::Numbers& point : curve) deepest = std::max(deepest, -point.values(1));
  std::string plot;
  const int columns = std::min(kColumns, curve.size());
  for (int column = 0; column < columns && columns > 1; ++column) {
    const double value =
        std::lerp(value_of(curve[0]), value_of(*curve.rbegin()), column / (columns - 1.0));
    const v1::Numbers& nearest = *std::ranges::min_element(
        curve, {}, [&](const v1::Numbers& point) { return std::abs(value_of(point) - value); });
    plot += kBlocks[std::lround(7 * std::max(0.0, -nearest.values(1)) / deepest)];
  }
  return plot;
}

std::vector<std::string> EffectRow(const v1::TunedOption& option,
                                   const v1::TuneResult::Effect& effect) {
  const auto text = [&](double value) { return FormatOptionValue(option, value); };
  std::vector<std::string> row = {effect.name(), text(effect.start()), text(effect.value())};
  if (!effect.effective() || effect.curve().empty()) {
    row.insert(row.end(), {"", "", "no measurable effect"});
    return row;
  }
  const bool ordered = AxisOf(option).kind != Axis::Kind::kChoice;
  std::vector<std::string> plausible;
  std::vector<std::string> losses;
  for (const v1::Numbers& point : effect.curve()) {
    if (point.values(3) >= 0) plausible.push_back(text(point.values(0)));
    losses.push_back(fmt::format("{} {:+.0f}", text(point.values(0)), point.values(1)));
  }
  row.push_back(ordered ? text(effect.low()) + " to " + text(effect.high())
                        : Join(plausible, " or "));
  row.push_back(fmt::format("{:+.1f} ± {:.1f}", effect.elo(), effect.elo95()));
  row.push_back(ordered ? fmt::format("{} {} {}", text(effect.curve(0).values(0)),
                                      PlotCurve(effect), text(effect.curve().rbegin()->values(0)))
                        : Join(losses, ", "));
  return row;
}

void PrintTune(const v1::JobStatus& job, Document& out) {
  const auto tune = Unwrap<v1::TuneSpec>(job.spec().other());
  const auto result = Unwrap<v1::TuneResult>(job.result());
  Table table({"Option", ">Start", ">Tuned", "95% interval", ">Elo", "Strength"});
  std::vector<std::string> crashes;
  for (int i = 0; i < std::min(tune.options_size(), result.effects_size()); ++i) {
    table.Add(EffectRow(tune.options(i), result.effects(i)));
    for (const double value : result.effects(i).crashes())
      crashes.push_back(tune.options(i).name() + '=' + FormatOptionValue(tune.options(i), value));
  }
  out.Add(std::move(table));
  if (!crashes.empty()) out.Line("These values crash the engine: {}", Join(crashes, ", "));
  if (result.has_check()) {
    out.Line("Gain   {}, in {} fresh games; the table is the model's, from {} others",
             FormatElo(result.check()), Grouped(result.check_games()),
             Grouped(result.model_games()));
  }
  out.Line("Values {}", result.overrides());
  PrintTally(result.tally(), out);
  if (result.has_engine()) out.Line("Registered as {}", result.engine());
  out.Add(Document::StateLine());
  if (result.has_sprt()) out.Add(result.sprt());
}

JobNames NameTuneProducts(v1::JobSpec& spec, uint64_t id) {
  auto tune = Unwrap<v1::TuneSpec>(spec.other());
  if (tune.name().empty()) tune.set_name(fmt::format("tune{}", id));
  Wrap(tune, *spec.mutable_other());
  return {.engine = tune.name()};
}

JobReferences TuneReferences(const v1::JobSpec& spec) {
  const auto tune = Unwrap<v1::TuneSpec>(spec.other());
  JobReferences references;
  for (const v1::TuneSpec::Earlier& earlier : tune.earlier())
    references.jobs.push_back(earlier.job());
  return references;
}

}  // namespace

extern const JobKind kTuneKind = {
    .name = "tune",
    .matches = [](const v1::JobSpec& spec) { return Holds<v1::TuneSpec>(spec.other()); },
    .result_type = v1::TuneResult::descriptor,
    .resolve = ResolveTune,
    .start = TuneJob::Start,
    .print = PrintTune,
    .is_adaptive = AlwaysAdaptive,
    .conclude =
        [](const v1::JobStatus& job) {
          return Unwrap<v1::TuneResult>(job.result()).sprt().conclusion();
        },
    .inherit = InheritTune,
    .name_products = NameTuneProducts,
    .references = TuneReferences};

}  // namespace sumito
