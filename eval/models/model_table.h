// The table of models: everything that code outside a model's own files needs to know about it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/rules/rules.h"
#include "sumito/v1/tuning.pb.h"

namespace sumito {

class FitInput;
struct FitSize;
struct Fitted;
struct Weights;

struct FitSchedule {
  uint32_t epochs = 1;
  double learning_rate = 1;
};

struct FitDefaults {
  double score_weight = 0;
  double regularization = 1;
  FitSchedule from_scratch;
  // For a fit that starts from weights of the same model and size.
  FitSchedule refit;
};

// What `train` must give a model. All are 0 for one that learns from whatever there is.
struct TrainingNeeds {
  // It is not worth fitting until the run has played this many games.
  uint64_t min_games = 0;
  // Its first fit is slow, so it needs this much of the budget left.
  double min_seconds = 0;
  // It would learn fewer games than this by heart. So its window reaches back until it holds them,
  // its generations never shrink, and until the run has them, more games teach it more than deeper
  // ones.
  uint64_t window_games = 0;
};

struct ModelInfo {
  v1::Model model = v1::PATTERNS;
  std::string_view name;
  // Its weights are a list of named terms, in the units of FitSettings::scale.
  bool has_named_terms = false;
  // Its fit gains from more than one thread.
  bool uses_threads = false;
  FitDefaults defaults;
  TrainingNeeds training;

  // Checks a file of this model, and fills in `weights`, whose rules are set. Null if it never
  // plays.
  absl::Status (*load)(const v1::WeightsFile& file, Weights& weights) = nullptr;
  absl::StatusOr<Fitted> (*fit)(FitInput& input) = nullptr;
  // The bytes that `fit` needs, besides those for reading the data.
  uint64_t (*fit_memory)(const Rules& rules, const v1::FitSettings& settings,
                         const FitSize& size) = nullptr;

  // Whether its weights make an engine. A model that plays learns from games. One that does not
  // learns from tables of another engine's terms, and belongs to no game.
  bool plays() const { return load != nullptr; }
};

// In the order of v1::Model.
std::span<const ModelInfo> AllModels();

// `model` must be valid, as it is in resolved settings and in weights that have loaded.
const ModelInfo& InfoOf(v1::Model model);

// As in "patterns, features or nnue".
std::string ListModels(bool only_playing);

// How far a `train` job has come.
struct TrainingStage {
  // One of the first few generations of a run that began without weights.
  bool early = false;
  std::optional<v1::Model> last_fitted;
  uint64_t games = 0;
  // Unset if there is no budget.
  std::optional<double> seconds_left;
};

// The model for the next fit, when the user has named none.
v1::Model ChooseTrainingModel(const Rules& rules, const TrainingStage& stage);

}  // namespace sumito
