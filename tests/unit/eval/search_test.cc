#include <set>

#include "core/search/estimates.h"
#include "core/search/table.h"
#include "eval/engines/bench.h"
#include "eval/engines/searchers.h"
#include "eval/models/score_cache.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

SearchResult SearchOnce(const char* game, const char* fen, const SearchLimits& limits) {
  const Rules& rules = GameNamed(game);
  const auto searcher = MakeSearcher(MaterialWeights(rules), SupportedSimdLevels().back());
  searcher->NewGame(DefaultSearchOptions(rules), limits);
  return searcher->Search(GameState(rules, *rules.ParsePosition(fen)), limits, {});
}

// If the signature changes, built-in engines play other games: raise kSearchRevision with it.
TEST(Search, SignatureIsThatOfItsRevision) {
  EXPECT_EQ(kSearchRevision, 2);
  for (const SimdLevel level : SupportedSimdLevels()) EXPECT_EQ(SearchSignature(level), 485'376);
}

TEST(Search, ShippedWeightsPlayAlikeAtEveryLevel) {
  for (const Rules* rules : AllGames()) {
    const auto weights = LoadWeights(ShippedWeights(*rules), *rules);
    ASSERT_TRUE(weights.ok()) << rules->name();
    const SearchOptions options = TunedSearchOptions(*rules);
    const BenchResult scalar = RunBench(*weights, options, SimdLevel::kScalar, 5, 8);
    for (const SimdLevel level : SupportedSimdLevels()) {
      const BenchResult result = RunBench(*weights, options, level, 5, 8);
      EXPECT_EQ(std::pair(result.nodes, result.choices), std::pair(scalar.nodes, scalar.choices))
          << rules->name();
    }
  }
}

// The signature is of `material`. These pin the models' inputs and arithmetic too.
TEST(Search, FirstWeightsSearchTheNodesOfTheirRevision) {
  for (const auto& [game, nodes] : {std::pair{"ataxx", 17966},
                                    {"ataxx8", 25335},
                                    {"dominate", 9700},
                                    {"hexxagon", 14614},
                                    {"abalone", 30601},
                                    {"abalone3", 42937},
                                    {"abalone4", 15868},
                                    {"abalone5", 65572},
                                    {"abalone6", 38933}}) {
    const Rules& rules = GameNamed(game);
    const SharedWeights weights = *LoadWeights(FirstShippedWeights(rules), rules);
    EXPECT_EQ(RunBench(weights, SupportedSimdLevels().back(), 4, 40).nodes, nodes) << game;
  }
}

TEST(Search, CarriesNothingOverFromAnotherGame) {
  for (const char* game : {"ataxx", "abalone"}) {
    const Rules& rules = GameNamed(game);
    const SharedWeights weights = *LoadWeights(ShippedWeights(rules), rules);
    const auto used = MakeSearcher(weights, SupportedSimdLevels().back());
    for (const uint64_t nodes : {3000, 3000, 300, 9000}) {
      const auto result_of = [&](Searcher& searcher) {
        searcher.NewGame(TunedSearchOptions(rules), {.nodes = nodes});
        const SearchResult result =
            searcher.Search(GameState(rules, rules.DefaultStart()), {.nodes = nodes}, {});
        return std::tuple(result.move, result.score, result.depth, result.nodes);
      };
      EXPECT_EQ(result_of(*used), result_of(*MakeSearcher(weights, SupportedSimdLevels().back())));
    }
  }
}

TEST(Estimates, BlendInThePathAndWhatSearchesFound) {
  SearchOptions options{};
  options.smooth_parent = 20;
  options.smooth_grandparent = 10;
  options.correction = 100;
  const auto estimates = std::make_unique<Estimates>();
  const View root = {1, 2};
  EXPECT_EQ(estimates->Of(options, root, 0, 300), 300);
  EXPECT_EQ(estimates->Of(options, {2, 5}, 1, -100), -140);
  EXPECT_EQ(estimates->Of(options, {5, 10}, 2, 0), 50);
  for (int i = 0; i < 50; ++i) estimates->Learn(root, 0, 20, 400);
  EXPECT_NEAR(estimates->Of(options, root, 0, 300), 400, 1);
  estimates->SetRoot(1);
  EXPECT_EQ(estimates->Of(options, root, 0, 300), 300);
  estimates->SetRoot(0);
  estimates->Clear();
  EXPECT_EQ(estimates->Of(options, root, 0, 300), 300);
}

TEST(TranspositionTable, ForgetsItsEntriesWhenReset) {
  TranspositionTable table;
  table.Reset(0, {.nodes = 1000});
  table.Store(77, MakeMove(1, 2), 50, 9, 0, kLowerBound);
  EXPECT_EQ(table.Probe(77).move, MakeMove(1, 2));
  table.Reset(0, {.nodes = 1000});
  EXPECT_EQ(table.Probe(77).move, kNoMove);
  table.Store(77, kNoMove, 20, 1, 0, kUpperBound);
  EXPECT_EQ(table.Probe(77).Score(0), 20);
  EXPECT_EQ(table.Probe(77).move, kNoMove);
}

TEST(ScoreCache, GivesEachViewItsOwnScore) {
  const auto cache = std::make_unique<ScoreCache>();
  Random random(3);
  int evaluated = 0;
  for (int i = 0; i < 50'000; ++i) {
    const View view = {random.Below(32), random.Below(32) << 5, random.Below(2) << 10,
                       static_cast<uint8_t>(random.Below(7)),
                       static_cast<uint8_t>(random.Below(2))};
    // Some are too large for an entry.
    const auto score = static_cast<int>((view.own | view.other | view.blocked) +
                                        2048 * view.other_ejected + 4096 * 2 * view.own_ejected);
    ASSERT_EQ(cache->Get(view, [&] { return ++evaluated, score; }), score);
  }
  EXPECT_LT(evaluated, 49'000);
}

// Ordering scores have 16 bits, and each level works them out in its own way.
TEST(Search, OrdersAlikeAtEveryLevelAtTheEndsOfTheOptionsRanges) {
  Random random(2);
  for (const char* game : {"ataxx", "ataxx8", "dominate", "hexxagon"}) {
    const Rules& rules = GameNamed(game);
    for (const Position& position : RandomPositions(rules, 1)) {
      const GameState state(rules, position);
      if (state.over()) continue;
      SearchOptions options = DefaultSearchOptions(rules);
      for (const SearchOption& option : SearchOptionTable()) {
        if (option.name != "hash")
          options.*option.field = random.Below(2) == 0 ? option.min : option.max;
      }
      std::set<std::tuple<Move, int, uint64_t>> results;
      for (const SimdLevel level : SupportedSimdLevels()) {
        const SearchLimits limits = {.nodes = 2000, .depth = 7};
        const auto searcher = MakeSearcher(MaterialWeights(rules), level);
        searcher->NewGame(options, limits);
        const SearchResult result = searcher->Search(state, limits, {});
        results.emplace(result.move, result.score, result.nodes);
      }
      ASSERT_EQ(results.size(), 1) << game;
    }
  }
}

TEST(Search, FindsAWinInOne) {
  EXPECT_EQ(SearchOnce("ataxx", "7/7/7/2x2o1/7/7/7 x", {.depth = 6}).score, kWinScore - 1);
  EXPECT_EQ(SearchOnce("abalone", "s4/6/7/8/6SSs/8/7/6/5 5 0 b", {.depth = 4}).score,
            kWinScore - 1);
  EXPECT_EQ(SearchOnce("abalone3", "b4/6/7/8/6aac/8/7/6/4c 5 0 0 a", {.depth = 4}).score,
            kWinScore - 1);
}

// Black can eject a marble, and White then ejects one back: at depth 1 that is level, not a gain.
TEST(Search, PlaysOutAnExchangeOfPushes) {
  EXPECT_EQ(SearchOnce("abalone", "5/6/7/8/6SSs/8/3s3/6/5 0 0 b", {.depth = 1}).score, 400);
  EXPECT_EQ(SearchOnce("abalone", "5/6/7/8/6SSs/8/Sss4/6/5 0 0 b", {.depth = 1}).score, 0);
}

TEST(Search, KeepsToItsLimits) {
  EXPECT_NEAR(SearchOnce("ataxx", "x5o/7/7/7/7/7/o5x x", {.nodes = 5000}).nodes, 5000, 10);
  EXPECT_EQ(SearchOnce("ataxx", "x5o/7/7/7/7/7/o5x x", {.depth = 5}).depth, 5);
  EXPECT_NE(SearchOnce("ataxx", "x5o/7/7/7/7/7/o5x x", {.nodes = 1}).move, kNoMove);
}

}  // namespace
}  // namespace sumito
