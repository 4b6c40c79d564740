// The names of models, and the defaults and ranges of a fit's settings.
#include "core/search/searcher.h"
#include "core/text/strings.h"
#include "eval/fit/fit.h"
#include "eval/models/network_shape.h"

namespace sumito {
namespace {

absl::Status CheckRanges(const v1::FitSettings& settings) {
  const auto within = [](double value, double low, double high) {
    return value >= low && value <= high;
  };
  if (!within(settings.score_weight(), 0, 1)) return BadInput("--score-weight must be from 0 to 1");
  if (!within(settings.validation(), 0, 0.5)) return BadInput("--validation must be from 0 to 0.5");
  if (!within(settings.regularization(), 0, 1e9))
    return BadInput("--regularization must be from 0 to 1e9");
  if (!within(settings.learning_rate(), 0, 1e9)) return BadInput("--learning-rate must be above 0");
  if (!within(settings.scale(), 1e-9, 1e9)) return BadInput("--scale must be above 0");
  if (InfoOf(settings.model()).plays() && settings.scale() != kScoreScale)
    return BadInput("--scale is for the linear model");
  if (settings.policy() && !InfoOf(settings.model()).plays())
    return BadInput("--policy is for a model that plays");
  if (settings.epochs() > 10'000 || settings.threads() > 1024)
    return BadInput("--epochs is at most 10000, and --threads 1024");
  if (settings.hidden_units() > kMaxHiddenUnits || settings.hidden_units() % kHiddenMultiple != 0) {
    return BadInput("--hidden must be a multiple of {} up to {}", kHiddenMultiple, kMaxHiddenUnits);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::Model> ParseModel(std::string_view name) {
  for (const ModelInfo& info : AllModels()) {
    if (EqualsIgnoreCase(info.name, name)) return info.model;
  }
  return BadInput("unknown model {}; use {}", Quote(name), ListModels(/*only_playing=*/false));
}

std::string_view ModelName(v1::Model model) {
  return v1::Model_IsValid(model) ? InfoOf(model).name : "unknown";
}

absl::StatusOr<v1::FitSettings> ResolveFitSettings(v1::FitSettings settings) {
  return ResolveFitSettings(std::move(settings), /*start=*/nullptr);
}

absl::StatusOr<v1::FitSettings> ResolveFitSettings(v1::FitSettings settings,
                                                   const v1::WeightsFile* start) {
  if (!settings.has_model()) settings.set_model(start != nullptr ? start->model() : v1::PATTERNS);
  if (!v1::Model_IsValid(settings.model())) return BadInput("unknown model");
  const ModelInfo& model = InfoOf(settings.model());
  const uint32_t start_units = start != nullptr ? start->hidden_units() : 0;
  if (settings.hidden_units() == 0) settings.set_hidden_units(start_units > 0 ? start_units : 128);
  // New hidden units need the pace of a fit from scratch.
  const bool refit = start != nullptr && start->model() == model.model &&
                     (start_units == 0 || start_units == settings.hidden_units());
  const FitSchedule& schedule = refit ? model.defaults.refit : model.defaults.from_scratch;
  if (settings.epochs() == 0) settings.set_epochs(schedule.epochs);
  if (settings.learning_rate() == 0) settings.set_learning_rate(schedule.learning_rate);
  if (!settings.has_score_weight()) settings.set_score_weight(model.defaults.score_weight);
  if (!settings.has_regularization()) settings.set_regularization(model.defaults.regularization);
  if (!settings.has_validation()) settings.set_validation(0.05);
  if (!settings.has_policy())
    settings.set_policy(model.plays() && start != nullptr && !start->policy().empty());
  if (settings.scale() == 0) settings.set_scale(kScoreScale);
  SUMITO_RETURN_IF_ERROR(CheckRanges(settings));
  return settings;
}

}  // namespace sumito
