#include <numeric>

#include "eval/engines/searchers.h"
#include "eval/fit/network/network_model.h"
#include "eval/fit/patterns/pattern_model.h"
#include "eval/models/weights_options.h"
#include "eval/storage/message_file.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

std::vector<View> RandomViews(const Rules& rules) {
  std::vector<View> views;
  for (const Position& position : RandomPositions(rules, 3)) views.push_back(rules.Look(position));
  return views;
}

// The same at every level.
std::vector<int> PlayedScores(const v1::WeightsFile& file, const Rules& rules,
                              std::span<const View> views) {
  const SharedWeights weights = *LoadWeights(EncodeWeights(file), rules);
  const std::vector<int> scores = EvaluateViews(weights, views, SimdLevel::kScalar);
  for (const SimdLevel level : SupportedSimdLevels())
    EXPECT_EQ(EvaluateViews(weights, views, level), scores) << rules.name();
  return scores;
}

void Scramble(PatternModel& model) {
  Random random(3);
  for (PatternModel::Parameter& p : model.parameters())
    p = {static_cast<float>(random.Uniform() - 0.5) / 5,
         static_cast<float>(random.Uniform() - 0.5) / 5};
}

TEST(Patterns, PlayAsTheyWereFittedAndKeepTheSymmetries) {
  for (const char* game : {"ataxx", "dominate", "hexxagon", "abalone", "abalone5"}) {
    const Rules& rules = GameNamed(game);
    PatternModel model(rules);
    Scramble(model);
    std::vector<View> views = RandomViews(rules);
    const std::vector<int> scores = PlayedScores(model.Export(), rules, views);
    PatternModel::Features features{};
    for (size_t i = 0; i < views.size(); ++i) {
      model.Find(views[i], features);
      ASSERT_NEAR(scores[i], model.Logit(features) * kScoreScale, 10) << game;
      const Symmetry& symmetry = rules.grid().symmetries()[i % rules.grid().symmetries().size()];
      for (Bitboard* cells : {&views[i].own, &views[i].other, &views[i].blocked})
        *cells = Transform(symmetry, *cells);
    }
    EXPECT_EQ(PlayedScores(model.Export(), rules, views), scores) << game;
  }
}

TEST(Patterns, LearnAlongTheGradient) {
  const Rules& rules = GameNamed("ataxx");
  PatternModel model(rules);
  Scramble(model);
  PatternModel::Features features{};
  model.Find(RandomViews(rules)[30], features);
  PatternModel stepped = model;
  stepped.Learn(features, /*target=*/1, /*rate=*/100,
                /*prior=*/1e4);  // So each step is minus the gradient.
  for (const uint32_t index : std::span(features.parameters).first(features.count)) {
    for (const auto part : {&PatternModel::Parameter::early, &PatternModel::Parameter::late}) {
      float& value = model.parameters()[index].*part;
      const float before = value;
      const auto loss_at = [&](float at) {
        value = at;
        return CrossEntropy(model.Logit(features), 1);
      };
      const double slope = (loss_at(before + 0.002F) - loss_at(before - 0.002F)) / 0.004;
      value = before;
      ASSERT_NEAR(before - stepped.parameters()[index].*part, slope, 2e-3);
    }
  }
}

// A new model's tactical rows are zeros, which would hide a wrong index.
void ScrambleTactics(NetworkModel& model, const Rules& rules) {
  Random random(4);
  const NetworkShape& shape = model.shape();
  for (size_t i = NetworkShape::Of(rules, shape.hidden).outputs_at(); i < shape.outputs_at(); ++i)
    model.values()[i] = static_cast<float>(static_cast<int>(random.Below(41)) - 20) / kHiddenOne;
}

TEST(Network, IntegersStayNearTheFloats) {
  for (const auto& [game, hidden] : {std::pair{"ataxx", 128},
                                     {"ataxx8", 224},
                                     {"dominate", 96},
                                     {"hexxagon", 32},
                                     {"abalone", 256}}) {
    const Rules& rules = GameNamed(game);
    NetworkModel model(rules, hidden, 5);
    ScrambleTactics(model, rules);
    const std::vector<View> views = RandomViews(rules);
    const std::vector<int> scores = PlayedScores(model.Export(), rules, views);
    EXPECT_GT(std::ranges::max(scores) - std::ranges::min(scores), 100) << game;
    for (size_t i = 0; i < views.size(); ++i)
      ASSERT_NEAR(scores[i], model.Logit(views[i], kBaselineFitKernels) * kScoreScale, 40) << game;
  }
}

TEST(Network, ReadsBlocksThatItNeverSawAsEmpty) {
  for (const char* game : {"ataxx", "hexxagon"}) {
    const Rules& rules = GameNamed(game);
    NetworkModel model(rules, 32, 5);
    const View open = rules.Look(*rules.ParsePosition(rules.info().layouts[0].fen));
    View blocked = open;
    blocked.blocked |= Bit(First(rules.grid().cells() & ~(open.own | open.other | open.blocked)));
    const auto logit = [&](const View& view) { return model.Logit(view, kBaselineFitKernels); };
    model.ReadUnknownBlocksAsEmpty(std::vector<uint8_t>(model.shape().rows, 1));
    EXPECT_NE(logit(blocked), logit(open)) << game;
    model.ReadUnknownBlocksAsEmpty(std::vector<uint8_t>(model.shape().rows, 0));
    EXPECT_EQ(logit(blocked), logit(open)) << game;
  }
}

TEST(Network, KeepsWhatItKnewOfBlocksThroughAFitWithoutThem) {
  const Rules& rules = GameNamed("ataxx");
  const NetworkModel before(rules, 32, 5);
  NetworkModel model = before;
  const std::vector<uint8_t> none(model.shape().rows, 0);
  const View view = rules.Look(*rules.ParsePosition("x5o/7/2-1-2/7/2-1-2/7/o5x x"));
  model.ReadUnknownBlocksAsEmpty(none);
  EXPECT_GT(
      std::abs(model.Logit(view, kBaselineFitKernels) - before.Logit(view, kBaselineFitKernels)),
      1e-3);
  model.RestoreBlocks(before, none);
  EXPECT_NEAR(model.Logit(view, kBaselineFitKernels), before.Logit(view, kBaselineFitKernels),
              1e-5);
}

TEST(Network, PlaysAlikeOnceWidened) {
  for (const char* game : {"ataxx", "hexxagon", "abalone"}) {
    const Rules& rules = GameNamed(game);
    NetworkModel narrow(rules, 32, 5);
    ScrambleTactics(narrow, rules);
    NetworkModel wide(rules, 96, 6);
    wide.Import(narrow.Export());
    const std::vector<View> views = RandomViews(rules);
    EXPECT_EQ(PlayedScores(wide.Export(), rules, views),
              PlayedScores(narrow.Export(), rules, views));
    // A unit that started with no output would never learn.
    const std::span outputs(wide.values() + wide.shape().outputs_at(), 96);
    EXPECT_EQ(std::ranges::count(outputs.subspan(32), 0.0F), 0);
  }
}

TEST(Network, RefusesInputsThatItDoesNotKnow) {
  const Rules& rules = GameNamed("hexxagon");
  v1::WeightsFile file = NetworkModel(rules, 32, 5).Export();
  file.set_tactic_rows(file.tactic_rows() + 1);
  EXPECT_THAT(LoadWeights(EncodeWeights(file), rules), FailsSaying("upgrade Sumito"));
}

TEST(Network, GradientMatchesFiniteDifferences) {
  const Rules& rules = GameNamed("ataxx");
  NetworkModel model(rules, 64, 5);
  NetworkModel::Rows rows{};
  NetworkExample example = model.Describe(RandomViews(rules)[40], rows);
  example.target = 0.9F;
  const size_t hidden = model.shape().hidden;
  for (const SimdLevel level : SupportedSimdLevels()) {
    const FitKernels& kernels = FitKernelsFor(level);
    std::vector<float> gradient(model.shape().size());
    kernels.network_pass(model.numbers(), example, gradient.data());
    std::vector<size_t> indices = {model.shape().biases_at() + example.stage};
    for (size_t unit = 0; unit < hidden; ++unit)
      indices.insert(indices.end(), {rows[unit % example.row_count] * hidden + unit,
                                     model.shape().outputs_at() + example.stage * hidden + unit});
    for (const size_t index : indices) {
      const float before = model.values()[index];
      const auto loss_at = [&](float at) {
        model.values()[index] = at;
        return CrossEntropy(kernels.network_pass(model.numbers(), example, nullptr),
                            example.target);
      };
      const double slope = (loss_at(before + 0.002F) - loss_at(before - 0.002F)) / 0.004;
      model.values()[index] = before;
      ASSERT_NEAR(gradient[index], slope, 5e-4) << index;
    }
  }
}

TEST(WeightsFile, RefusesDamageOtherGamesAndLaterVersions) {
  const Rules& ataxx = GameNamed("ataxx");
  const std::string bytes = EncodeWeights(PatternModel(ataxx).Export());
  ASSERT_TRUE(LoadWeights(bytes, ataxx).ok());
  EXPECT_THAT(LoadWeights(bytes, GameNamed("dominate")), FailsSaying("for 'ataxx', not dominate"));
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::string damaged = bytes;
    damaged[i] ^= 0x10;
    ASSERT_FALSE(LoadWeights(damaged, ataxx).ok()) << i;
    ASSERT_FALSE(LoadWeights(bytes.substr(0, i), ataxx).ok()) << i;
  }
  EXPECT_THAT(LoadWeights(std::string(bytes).replace(8, 1, "\x03"), ataxx),
              FailsSaying("format version 3"));
}

TEST(WeightsFile, KeepsItsBytesBehindTunedOptions) {
  const Rules& ataxx = GameNamed("ataxx");
  v1::WeightsFile file = PatternModel(ataxx).Export();
  for (int i = 0; i < 600; i += 2) (*file.mutable_values())[i] = static_cast<char>(i * i % 23);
  // Packed as EncodeWeights() would not.
  const std::string bytes = EncodeMessageFile({"SUMITOWT", 1, ""}, file, /*level=*/-5);
  ASSERT_NE(bytes, EncodeWeights(*DecodeWeights(bytes)));
  v1::WeightsFile options;
  options.add_options()->set_name("lmp_base");
  const std::string tuned = WithOptions(bytes, options);
  EXPECT_EQ(WithoutOptions(tuned), bytes);
  EXPECT_EQ(WithoutOptions(bytes), bytes);
  ASSERT_TRUE(LoadWeights(tuned, ataxx).ok());
  EXPECT_EQ(DecodeWeights(tuned)->options(0).name(), "lmp_base");
  for (size_t i = 0; i < tuned.size(); ++i) {
    std::string damaged = tuned;
    damaged[i] ^= 0x10;
    ASSERT_FALSE(LoadWeights(damaged, ataxx).ok()) << i;
    ASSERT_FALSE(LoadWeights(tuned.substr(0, i), ataxx).ok()) << i;
  }
}

}  // namespace
}  // namespace sumito
