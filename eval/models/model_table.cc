#include "eval/models/model_table.h"

#include <array>
#include <vector>

#include "core/text/strings.h"
#include "eval/fit/fit_input.h"
#include "eval/fit/linear/linear_models.h"
#include "eval/fit/network/network_fit.h"
#include "eval/fit/patterns/pattern_model.h"
#include "eval/models/loading.h"

namespace sumito {
namespace {

constexpr auto kModelTable = std::to_array<ModelInfo>({
    {.model = v1::PATTERNS,
     .name = "patterns",
     .defaults =
         {.score_weight = 0.9, .regularization = 4, .from_scratch = {3, 0.06}, .refit = {3, 0.06}},
     .load = LoadPatterns,
     .fit = FitOnPositions<FitPatterns>,
     .fit_memory = PatternFitMemory},
    {.model = v1::FEATURES,
     .name = "features",
     .has_named_terms = true,
     .uses_threads = true,
     .load = LoadTerms,
     .fit = FitGameTerms,
     .fit_memory = GameTermsFitMemory},
    {.model = v1::NNUE,
     .name = "nnue",
     .uses_threads = true,
     // At a new network's pace, a trained one forgets what it knew and learns the data by heart.
     .defaults = {.score_weight = 0.9,
                  .regularization = 0.02,
                  .from_scratch = {10, 0.003},
                  .refit = {3, 0.001}},
     // Pattern tables level off after about `min_games`, which are enough to pass them.
     .training = {.min_games = 30'000, .min_seconds = 120, .window_games = 200'000},
     .load = LoadNetwork,
     .fit = FitOnPositions<FitNetwork>,
     .fit_memory = NetworkFitMemory},
    {.model = v1::LINEAR,
     .name = "linear",
     .has_named_terms = true,
     .uses_threads = true,
     .fit = FitTermTables,
     .fit_memory = TermTablesFitMemory},
});

static_assert(kModelTable.size() == v1::Model_ARRAYSIZE, "every v1::Model needs an entry");

}  // namespace

std::span<const ModelInfo> AllModels() { return kModelTable; }

const ModelInfo& InfoOf(v1::Model model) { return kModelTable.at(model); }

std::string ListModels(bool only_playing) {
  std::vector<std::string> names;
  for (const ModelInfo& info : kModelTable) {
    if (info.plays() || !only_playing) names.emplace_back(info.name);
  }
  const std::string last = names.back();
  names.pop_back();
  return Join(names, ", ") + " or " + last;
}

v1::Model ChooseTrainingModel(const Rules& rules, const TrainingStage& stage) {
  const TrainingDefaults& game = rules.info().training;
  if (game.starts_with_terms && stage.early) return v1::FEATURES;
  if (!game.ends_with_network) return v1::PATTERNS;
  const TrainingNeeds& needs = InfoOf(v1::NNUE).training;
  const bool ready = stage.games >= needs.min_games &&
                     stage.seconds_left.value_or(needs.min_seconds) >= needs.min_seconds;
  return ready || stage.last_fitted == v1::NNUE ? v1::NNUE : v1::PATTERNS;
}

}  // namespace sumito
