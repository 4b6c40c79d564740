#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "coordinator/report/explain/explainer.h"
#include "coordinator/report/explain/explanation_text.h"
#include "coordinator/report/game_pgn.h"
#include "coordinator/report/text.h"
#include "coordinator/stats/choosing/groups.h"
#include "coordinator/stats/tuning/curve.h"
#include "eval/records/efforts.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

v1::JobStatus MatchOf(const std::string& game) {
  v1::JobStatus job;
  job.set_id(7);
  job.mutable_spec()->mutable_match()->set_games(1000);
  job.mutable_spec()->mutable_conditions()->mutable_rules()->set_game(game);
  job.mutable_spec()->mutable_conditions()->mutable_limit()->set_nodes(100);
  job.mutable_spec()->add_engines()->set_name("new");
  job.mutable_spec()->add_engines()->set_name("old");
  return job;
}

// The chance that the engine "new" plays at random, beyond the chance that both do.
using Carelessness = std::function<double(const GameState&)>;

double Never(const GameState& /*state*/) { return 0; }

// Between greedy players who sometimes play at random. "new" takes `side`.
v1::GameRecord GreedyGame(const Rules& rules, int side, const Carelessness& careless,
                          Random& random) {
  GameState state(rules, rules.DefaultStart());
  while (!state.over()) {
    const double chance = 0.15 + (state.side() == side ? careless(state) : 0);
    if (random.Uniform() < chance) {
      const MoveList moves = rules.LegalMoves(state.position());
      state.Play(moves[random.Below(moves.size())]);
    } else {
      state.Play(rules.GreedyMove(state.position()));
    }
  }
  v1::GameRecord game;
  game.set_start(rules.FormatPosition(state.start()));
  game.mutable_moves()->assign(AsBytes(state.moves()));
  SetResult(state, state.winners(), *game.mutable_outcome());
  for (int each = 0; each < rules.info().sides; ++each)
    game.mutable_outcome()->add_engines(each == side ? 0 : 1);
  return game;
}

// A unit to a piece, on four workers in turn.
std::vector<v1::GameRecords> GreedyUnits(int count, const Carelessness& careless, uint64_t seed,
                                         const std::string& game = "ataxx") {
  const Rules& rules = GameNamed(game);
  Random random(seed);
  std::vector<v1::GameRecords> units(count);
  for (int i = 0; i < count; ++i) {
    units[i].set_worker(fmt::format("w{}", i % 4));
    for (int side = 0; side < rules.info().sides; ++side)
      *units[i].add_games() = GreedyGame(rules, side, careless, random);
  }
  return units;
}

void AddEfforts(double microseconds, Random& random, v1::GameRecords& unit) {
  const auto spent = static_cast<uint64_t>(microseconds * std::exp(0.3 * DrawNormal(random)));
  for (v1::GameRecord& game : *unit.mutable_games()) {
    for (size_t ply = 0; ply < PliesOf(game); ++ply)
      AddEffort({4, 100, spent}, *game.mutable_efforts());
  }
}

v1::Explanation Explain(const std::vector<v1::GameRecords>& units,
                        const ExplainOptions& options = {}, const std::string& game = "ataxx") {
  Explainer explainer = *Explainer::Create(MatchOf(game), options);
  for (const v1::GameRecords& unit : units) EXPECT_EQ(explainer.Add(unit), absl::OkStatus());
  return explainer.Finish();
}

std::vector<std::string> Marked(const v1::Explanation& explanation, std::string_view table) {
  std::vector<std::string> names;
  for (const v1::Explanation::Finding& finding : explanation.findings()) {
    if (finding.table() == table) names.push_back(finding.name());
  }
  return names;
}

TEST(Explain, FindsAWeaknessInOneColourAndNotAnEvenOne) {
  const auto as_white = [](const GameState& state) { return state.side() == 1 ? 0.2 : 0; };
  const std::vector<v1::GameRecords> units = GreedyUnits(400, as_white, 1);
  const v1::Explanation explanation = Explain(units);
  EXPECT_THAT(Marked(explanation, "colour"), ElementsAre("White"));
  EXPECT_TRUE(explanation.colour(1).marked());
  EXPECT_THAT(FormatDocument(DocumentOf(explanation)), HasSubstr("* It is weak as White"));
  for (const uint64_t number : explanation.colour(1).losses()) {
    EXPECT_EQ(number % 2, 0);
    EXPECT_EQ(units[(number - 1) / 2].games(1).outcome().points(1), 0);
  }
  const v1::Explanation other = Explain(units, {"old"});
  EXPECT_THAT(Marked(other, "colour"), ElementsAre("Black"));
  EXPECT_NEAR(other.score(), 1 - explanation.score(), 1e-9);

  const v1::Explanation even = Explain(GreedyUnits(400, [](auto&) { return 0.2; }, 1));
  EXPECT_LT(even.high(), 0.4);
  EXPECT_THAT(Marked(even, "colour"), ElementsAre());
}

TEST(Explain, PlacesALateWeaknessInTheLastPhase) {
  const auto late = [](const GameState& state) { return state.moves().size() >= 60 ? 0.5 : 0; };
  const v1::Explanation explanation = Explain(GreedyUnits(400, late, 2));
  ASSERT_EQ(explanation.phase_size(), 4);
  ASSERT_LE(explanation.phase(3).min_plies(), 60);
  EXPECT_THAT(Marked(explanation, "phase"), ElementsAre(explanation.phase(3).name()));
  EXPECT_LT(explanation.phase(3).high(), 0);
  EXPECT_NEAR(explanation.phase(3).ahead(), explanation.score(), 1e-9);
}

TEST(Explain, FindsOneSlowWorkerButNotASmallDifference) {
  std::vector<v1::GameRecords> units = GreedyUnits(200, Never, 3);
  Random random(3);
  for (v1::GameRecords& unit : units)
    AddEfforts(unit.worker() == "w2" ? 1000 : (unit.worker() == "w1" ? 580 : 500), random, unit);
  const v1::Explanation explanation = Explain(units);
  EXPECT_THAT(Marked(explanation, "speed"), ElementsAre("w2"));
  EXPECT_NEAR(explanation.speed(2).speed(), 0.5, 0.08);
  EXPECT_EQ(explanation.engines(0).depth(), 4);
  EXPECT_EQ(explanation.engines(1).nodes(), 100);
  EXPECT_NEAR(explanation.engines(0).ms_per_move(), 0.67, 0.05);
}

TEST(Explain, FindsAWorkerOnWhichTheEngineForfeits) {
  std::vector<v1::GameRecords> units = GreedyUnits(200, Never, 4);
  for (v1::GameRecords& unit : units) {
    if (unit.worker() != "w3") continue;
    v1::Outcome& outcome = *unit.mutable_games(0)->mutable_outcome();
    outcome.set_termination(v1::TIME_FORFEIT);
    outcome.set_points(0, 0);
    outcome.set_points(1, kGamePoints);
  }
  const v1::Explanation explanation = Explain(units);
  EXPECT_THAT(Marked(explanation, "termination"), ElementsAre("time forfeit"));
  EXPECT_THAT(Marked(explanation, "worker"), ElementsAre("w3"));
}

TEST(Explain, MarksNothingBetweenEqualEngines) {
  Random random(5);
  std::vector<v1::GameRecords> pool = GreedyUnits(1000, Never, 5);
  for (v1::GameRecords& unit : pool) AddEfforts(500, random, unit);
  int marked = 0;
  int covered = 0;
  for (int seed = 0; seed < 60; ++seed) {
    std::vector<v1::GameRecords> units(20 + 2 * seed);
    for (v1::GameRecords& unit : units) {
      // Either engine could have played either part.
      unit = pool[random.Below(pool.size())];
      if (random.Below(2) == 0) continue;
      for (v1::GameRecord& game : *unit.mutable_games())
        game.mutable_outcome()->mutable_engines()->SwapElements(0, 1);
    }
    const v1::Explanation explanation = Explain(units);
    marked += explanation.findings().empty() ? 0 : 1;
    covered += explanation.worker(0).low() < 0.5 && 0.5 < explanation.worker(0).high() ? 1 : 0;
  }
  EXPECT_LE(marked, 6);
  EXPECT_GE(covered, 54);
}

TEST(Explain, TakesThreeSides) {
  const auto units = GreedyUnits(3, Never, 6, "abalone3");
  const v1::Explanation explanation = Explain(units, {}, "abalone3");
  EXPECT_EQ(explanation.games(), 9);
  EXPECT_EQ(explanation.colour(2).name(), "side C");
  EXPECT_EQ(Explain(units, {"old"}, "abalone3").games(), 0);
}

TEST(Explain, ListsWhereTheLosersScoreFirstFellForGood) {
  std::vector<v1::GameRecords> units = GreedyUnits(1, Never, 7);
  v1::GameRecord& game = *units[0].mutable_games(0);
  ASSERT_GT(PliesOf(game), 30);
  game.mutable_outcome()->set_points(0, 0);
  game.mutable_outcome()->set_points(1, kGamePoints);
  // The dip at its third move is made good, and the last fall is from a game that is already lost.
  const std::vector<int16_t> own = {10, 20, -400, 90, 60, -300, -350, -320, -3000};
  std::vector<int16_t> scores(PliesOf(game), -3000);
  for (size_t i = 0; i < own.size(); ++i) scores[2 * i] = own[i];
  game.mutable_scores()->assign(AsBytes<int16_t>(scores));
  const v1::Explanation explanation = Explain(units);
  ASSERT_EQ(explanation.collapses_size(), 1);
  const v1::Explanation::Collapse& collapse = explanation.collapses(0);
  EXPECT_EQ(collapse.ply(), 8);
  EXPECT_EQ(collapse.before(), 60);
  EXPECT_EQ(collapse.after(), -300);
  game.mutable_moves()->resize(8 * sizeof(Move));
  const Variant variant = *Variant::Of({});
  EXPECT_EQ(collapse.fen(), variant.rules->FormatPosition(Replay(variant, game)->position()));
}

TEST(Explain, HolmsMethodStopsAtTheFirstTestThatFails) {
  EXPECT_EQ(HolmThreshold({0.04, 0.012, 0.016, 0.03}, 0.05), 0.016);
  EXPECT_LT(HolmThreshold({0.02, 0.02, 0.02}, 0.05), 0);
}

TEST(Explain, ASmallGroupThatNeverLostIsNoSurpriseWhereLossesAreRare) {
  RunningMean all;
  GroupScore group;
  for (int unit = 0; unit < 1000; ++unit) all.Add(unit % 10 == 9 ? 1 : 2);
  for (int unit = 0; unit < 15; ++unit) group.Add(2, 2, 2);
  EXPECT_GT(group.ChanceAgainstRest(all, 2), 0.1);
  EXPECT_LT(group.Score().low, 0.9);
}

TEST(GamePgn, CommentsAreInCutechessForm) {
  v1::GameRecord game = GreedyUnits(1, Never, 8)[0].games(0);
  std::vector<int16_t> scores(PliesOf(game), kNoScore);
  std::ranges::copy(std::vector<int16_t>{kNoScore, 35, -29996, 0}, scores.begin());
  game.mutable_scores()->assign(AsBytes<int16_t>(scores));
  game.set_opening_plies(1);
  EXPECT_THAT(*StoredGameAsPgn(MatchOf("ataxx"), 0, game, {}), HasSubstr("{+0.35}"));
  for (const Effort effort :
       {Effort{12, 52113, 81'400}, {3, 0, 1'234'567}, {0, 0, 9}, {0, 7, 2000}})
    AddEffort(effort, *game.mutable_efforts());
  const std::string pgn = *StoredGameAsPgn(MatchOf("ataxx"), 0, game, {});
  for (const char* comment :
       {"{+0.35/12 0.081s, n=52113}", "{-M4/3 1.235s}", "{0.00 0.000s}", "{0.002s, n=7}"}) {
    EXPECT_THAT(pgn, HasSubstr(comment));
  }
}

}  // namespace
}  // namespace sumito
