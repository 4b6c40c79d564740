// The options of commands that read training data.
#pragma once

#include <string>
#include <vector>

#include "cli/parsing/command.h"
#include "eval/models/model_table.h"
#include "sumito/v1/tuning.pb.h"

namespace sumito {

inline void AddFilterOptions(const Command& command, v1::DataFilter* filter) {
  command.Number("--min-move N", "Leave out positions before this move number", filter,
                 &v1::DataFilter::set_min_move);
  command.Positive("--max-score N", "Leave out positions scored further than this from 0", filter,
                   &v1::DataFilter::set_max_score);
  command.Flag("--deduplicate", "Keep only the first of each position",
               [filter] { filter->set_deduplicate(true); });
  command.Flag("--skip-bad-rows", "Count and skip rows that cannot be read",
               [filter] { filter->set_skip_bad_rows(true); });
}

inline void AddFitOptions(const Command& command, v1::FitSettings* fit) {
  using S = v1::FitSettings;
  command.Group("Fitting");
  std::vector<std::string> models;
  for (const ModelInfo& model : AllModels()) models.emplace_back(model.name);
  command.Choice("--model", models, "Default: that of --from, or else patterns ",
                 [fit](int choice) { fit->set_model(AllModels()[choice].model); });
  command.Number("--score-weight X",
                 "The score's share of the target, from 0 to 1; the result has the rest", fit,
                 &S::set_score_weight);
  command.Positive("--epochs N", "Passes over the data, for patterns and nnue", fit,
                   &S::set_epochs);
  command.Positive("--learning-rate X", "For patterns and nnue", fit, &S::set_learning_rate);
  command.Number("--regularization X", "How strongly weights are held back", fit,
                 &S::set_regularization);
  command.Positive("--hidden N", "Hidden units of an nnue (default 128)", fit,
                   &S::set_hidden_units);
  command.Choice("--policy", {"on", "off"},
                 "Also learn a move order, in a game for two (default: on in train, or if --from "
                 "has one)",
                 [fit](int choice) { fit->set_policy(choice == 0); });
  command.Number("--validation X", "The share of games held out (default 0.05)", fit,
                 &S::set_validation);
  command.Positive("--threads N", "For the fit (default: every core, or half in train)", fit,
                   &S::set_threads);
  AddFilterOptions(command, fit->mutable_filter());
}

}  // namespace sumito
