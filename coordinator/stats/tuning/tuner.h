// Finds the best values of an engine's options from games between variations of it.
//
// Strength is modelled as a curve for each option plus shrunken cross terms, and a unit's expected
// score as the logistic of the difference between its two players. Every unit varies every option,
// each independently, so that each curve can be fitted on its own to what the rest of the model
// leaves unexplained. Play goes in stages. Each is centred on the best values so far, and reaches
// out to where an option loses a few standard errors of Elo, so the region shrinks as games come
// in.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "coordinator/stats/tuning/interactions.h"
#include "coordinator/stats/tuning/option_model.h"

namespace sumito {

// The state depends only on the arguments and the results, in order.
class Tuner {
 public:
  // Rises whenever the same results would lead to other games.
  static constexpr uint32_t kRevision = 3;

  // The values of each of a unit's two players.
  using Players = std::array<std::vector<double>, 2>;

  Tuner(std::span<const Axis> axes, int sides, uint64_t seed, uint64_t lag);

  // For a unit from folded() to before folded() + lag.
  Players Plan(uint64_t unit) const;
  // Takes the first player's score in unit folded(), from 0 to 1, and whether each player crashed.
  void Fold(double score, std::array<bool, 2> crashed = {});
  uint64_t folded() const { return folded_; }

  std::vector<double> Best() const;
  OptionEffect Describe(size_t option) const {
    return options_[option].Describe(ContextOf(option));
  }

  // Fits everything now. Folding does so by itself, a little at a time.
  void Refit();
  // Goes on with another lag, and lets the next unit use all that is known. No unit may be in play.
  void Resume(uint64_t lag);

  void Transfer(auto& archive) {
    archive(folded_, next_refit_, refitted_, squares_, variances_, first_units_, interactions_);
    for (OptionModel& option : options_) archive(option);
  }

 private:
  struct Draw {
    size_t duel;
    bool swapped;
  };

  size_t StageOf(uint64_t unit) const;
  Draw DrawFor(uint64_t unit, size_t stage, size_t option) const;
  double Dispersion() const { return squares_ / variances_; }
  double Depth() const;
  OptionModel::Context ContextOf(size_t option) const;
  void Learn(size_t stage, std::span<const Draw> draws, double score);
  void ContinueRefit();
  void AddStage(uint64_t first_unit);

  int sides_;
  uint64_t seed_;
  uint64_t lag_;
  uint64_t folded_ = 0;
  uint64_t next_refit_;
  size_t refitted_ = 0;  // Options, in the refit that is under way.
  // The squared residuals of scores, and what they would be if a unit were one game without draws.
  double squares_ = 1;
  double variances_ = 2;
  std::vector<uint64_t> first_units_;  // By stage.
  std::vector<OptionModel> options_;
  Interactions interactions_;
};

}  // namespace sumito
