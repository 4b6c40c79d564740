// The learnt move order: its fit, its file, and its use in a search.
#include "eval/data/data_file.h"
#include "eval/engines/bench.h"
#include "eval/engines/searchers.h"
#include "eval/fit/fit.h"
#include "eval/models/loading.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

class Policies : public testing::TestWithParam<const char*> {
 protected:
  // Games in which each move gains the most material, with chance deciding between equals.
  std::string WriteGreedyGames(int games, int stride = 1) {
    Random random(++files_);
    std::vector<Sample> samples;
    for (int game = 0; game < games; ++game) {
      GameState state(rules_, *rules_.ParsePosition(rules_.info().layouts[Layout()].fen), 80);
      for (int ply = 0; ply < 80 && !state.over(); ++ply) {
        const MoveList moves = rules_.LegalMoves(state.position());
        if (ply >= 6 && ply % stride == 0) {
          samples.push_back(Sample::Of(rules_, state.position()));
          samples.back().result = Sample::kWin / 2;
        }
        state.Play(ply < 6 ? moves[random.Below(moves.size())]
                           : rules_.GreedyMove(state.position()));
      }
    }
    const std::string path = fmt::format("{}/{}.data", folder_.path(), files_);
    v1::RuleSet rule_set;
    rule_set.set_game(GetParam());
    DataWriter writer = *DataWriter::Create(path, DataFormat::kSumito, rule_set);
    writer.AddSamples(samples);
    EXPECT_TRUE(writer.Commit().ok());
    return path;
  }

  size_t Layout() const { return rules_.info().ejects ? 1 : 0; }

  Fitted FitOn(const std::string& path, std::optional<bool> policy,
               const v1::WeightsFile* start = nullptr) const {
    FitContext context = {.rules = &rules_, .initial = start, .scratch_directory = folder_.path()};
    context.settings.set_epochs(1);
    if (policy) context.settings.set_policy(*policy);
    context.settings = *ResolveFitSettings(context.settings, start);
    return *FitFiles(context, std::vector{path});
  }

  // How often a search of one move finds a move that is as greedy as any, one ply into games that
  // the fit has not seen. The evaluation is 0 everywhere, so only the order can find it.
  double ShareOfGreedyMoves(v1::WeightsFile file) const {
    file.set_model(v1::FEATURES);
    file.clear_values();
    const auto searcher =
        MakeSearcher(*LoadDecodedWeights(file, rules_), SupportedSimdLevels().back());
    SearchOptions options = DefaultSearchOptions(rules_);
    options.policy = 1;
    const auto taken = [&](Position position, Move move) {
      const Bitboard before = position.pieces[position.seat ^ 1];
      rules_.Play(position, move);
      return Count(before & ~position.pieces[position.seat]);
    };
    Random random(99);
    double tried = 0;
    double found = 0;
    for (int game = 0; game < 30; ++game) {
      GameState state(rules_, *rules_.ParsePosition(rules_.info().layouts[Layout()].fen));
      for (int ply = 0; ply < 30 && !state.over(); ++ply) {
        const MoveList moves = rules_.LegalMoves(state.position());
        const Move greedy = rules_.GreedyMove(state.position());
        if (taken(state.position(), greedy) > 0) {
          searcher->NewGame(options, {.depth = 1});
          const Move first = searcher->Search(state, {.depth = 1}, {}).move;
          ++tried;
          found += taken(state.position(), first) >= taken(state.position(), greedy) ? 1 : 0;
        }
        state.Play(ply < 6 ? moves[random.Below(moves.size())] : greedy);
      }
    }
    return found / tried;
  }

  const Rules& rules_ = GameNamed(GetParam());
  TempFolder folder_;
  int files_ = 0;
};

TEST_P(Policies, LearnTheMovesThatWerePlayed) {
  const Fitted fitted = FitOn(WriteGreedyGames(600), true);
  EXPECT_GT(fitted.report.policy_moves(), fitted.report.positions() * 8 / 10);
  EXPECT_GT(ShareOfGreedyMoves(fitted.weights), 0.75);
  v1::WeightsFile reversed = fitted.weights;
  for (char& weight : *reversed.mutable_policy()) weight = static_cast<char>(-weight);
  EXPECT_LT(ShareOfGreedyMoves(reversed), 0.15);
}

TEST_P(Policies, AreKeptOrRefinedByALaterFit) {
  const std::string games = WriteGreedyGames(20);
  EXPECT_THAT(FitOn(games, std::nullopt).weights.policy(), testing::IsEmpty());
  const v1::WeightsFile start = FitOn(games, true).weights;
  EXPECT_THAT(FitOn(games, true).report.warnings(),
              testing::Contains(testing::HasSubstr("too few")));
  EXPECT_EQ(FitOn(games, true).weights.policy(), start.policy());
  EXPECT_EQ(FitOn(games, false, &start).weights.policy(), start.policy());
  EXPECT_NE(FitOn(games, std::nullopt, &start).weights.policy(), start.policy());

  const Fitted unordered = FitOn(WriteGreedyGames(20, /*stride=*/2), true, &start);
  EXPECT_EQ(unordered.weights.policy(), start.policy());
  EXPECT_THAT(unordered.report.warnings(), testing::Contains(testing::HasSubstr("no move order")));
}

// Random bytes saturate the cells' sums, and reach the limits of an ordering score.
TEST_P(Policies, OfAnyBytesPlayAlikeAtEveryLevelAndOnlyWhenAskedFor) {
  v1::WeightsFile file = *DecodeWeights(ShippedWeights(rules_));
  Random random(1);
  for (char& weight : *file.mutable_policy()) weight = static_cast<char>(random.Next());
  const SharedWeights noisy = *LoadDecodedWeights(file, rules_);
  const auto choices = [](const SharedWeights& weights, const SearchOptions& options,
                          SimdLevel level) {
    const BenchResult result = RunBench(weights, options, level, 4, 12);
    return std::pair(result.nodes, result.choices);
  };
  SearchOptions options = TunedSearchOptions(rules_);
  const auto scalar = choices(noisy, options, SimdLevel::kScalar);
  for (const SimdLevel level : SupportedSimdLevels())
    EXPECT_EQ(choices(noisy, options, level), scalar);

  file.mutable_policy()->pop_back();
  EXPECT_THAT(LoadDecodedWeights(file, rules_), FailsSaying("the policy needs"));
  file.clear_policy();
  const auto without = choices(*LoadDecodedWeights(file, rules_), options, SimdLevel::kScalar);
  EXPECT_NE(without, scalar);
  options.policy = 0;
  EXPECT_EQ(choices(noisy, options, SupportedSimdLevels().back()), without);
}

INSTANTIATE_TEST_SUITE_P(, Policies,
                         testing::Values("ataxx", "ataxx8", "dominate", "hexxagon", "abalone"));

}  // namespace
}  // namespace sumito
