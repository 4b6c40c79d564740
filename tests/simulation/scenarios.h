// A small job of every kind.
#pragma once

#include <string>
#include <vector>

#include "coordinator/jobs/layouts/layouts.pb.h"
#include "coordinator/jobs/race/race.pb.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/tune/tune.pb.h"
#include "tests/simulation/world.h"

namespace sumito {

struct Scenario {
  std::string name;
  v1::JobSpec spec;
  std::vector<std::string> engines;
};

inline void AddSpsaParameter(v1::JobSpec& spec) {
  v1::SpsaParameter& parameter = *spec.mutable_spsa()->add_parameters();
  parameter.set_name("lmp_base");
  parameter.set_start(10);
  parameter.set_min(1);
  parameter.set_max(40);
  parameter.set_c_end(4);
  parameter.set_r_end(0.02);
}

// The quickest model, held back so that a few hundred positions do not lead it astray.
inline void LearnFromShortGames(v1::JobSpec& spec) {
  spec.mutable_conditions()->mutable_adjudication()->set_material(8);
  spec.mutable_train()->mutable_fit()->set_model(v1::FEATURES);
  spec.mutable_train()->mutable_fit()->set_regularization(1000);
}

inline std::vector<Scenario> SmallScenarios() {
  std::vector<Scenario> all;
  const auto add = [&](const std::string& name, std::vector<std::string> engines) -> v1::JobSpec& {
    return all.emplace_back(Scenario{name, QuickSpec(all.size()), std::move(engines)}).spec;
  };
  const std::vector<std::string> four = {"material", "greedy", "random", "material,nodes=40"};
  add("match", {"material", "random"}).mutable_match()->set_games(120);
  add("sprt", {"greedy", "random"}).mutable_match()->mutable_sprt()->set_elo1(20);
  add("selfplay", {"material"}).mutable_selfplay()->set_games(100);
  add("round robin", four).mutable_tournament()->set_games(16);
  v1::TournamentSpec& swiss = *add("swiss", four).mutable_tournament();
  swiss.set_format(v1::TournamentSpec::SWISS);
  swiss.set_games(16);
  swiss.set_rounds(3);
  add("bisect", {"greedy", "material", "random"}).mutable_bisect()->set_max_games(160);
  v1::JobSpec& spsa = add("spsa", {"material"});
  AddSpsaParameter(spsa);
  spsa.set_lag(8);
  spsa.mutable_spsa()->set_name("tuned");
  spsa.mutable_spsa()->set_games(80);
  spsa.mutable_spsa()->mutable_test()->set_games(20);
  spsa.mutable_spsa()->mutable_test()->mutable_sprt()->set_elo1(10);
  v1::ExploreSpec& explore = *add("explore", {"material"}).mutable_explore();
  explore.set_name("tree");
  explore.set_positions(330);
  v1::LayoutsSpec layouts;
  layouts.set_games(12);
  v1::JobSpec& each_layout = add("layouts", {"greedy"});
  each_layout.mutable_conditions()->mutable_rules()->set_game("dominate");
  Wrap(layouts, *each_layout.mutable_other());
  v1::JobSpec& learning = add("train", {"material"});
  LearnFromShortGames(learning);
  v1::TrainSpec& train = *learning.mutable_train();
  train.set_name("learnt");
  train.set_generations(2);
  train.set_games(40);
  train.set_gate_games(12);
  v1::TuneSpec tune;
  tune.add_options()->set_name("lmp_base");
  tune.set_games(160);
  tune.set_name("modelled");
  Wrap(tune, *add("tune", {"material"}).mutable_other());
  v1::RaceSpec race;
  race.set_margin(40);
  race.set_games(200);
  v1::JobSpec& field = add("race", four);
  field.set_lag(8);
  Wrap(race, *field.mutable_other());
  v1::ExploreSpec& line = *add("line", {"material"}).mutable_explore();
  line.set_name("line");
  line.set_line("g2 a2");
  line.set_positions(200);
  return all;
}

}  // namespace sumito
