// What holds for the fit of every model.
#include "eval/fit/fit.h"

#include <sys/resource.h>

#include <set>

#include "eval/data/data_file.h"
#include "eval/engines/searchers.h"
#include "eval/models/loading.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

// Games of Ataxx, scored by the stones, where one beside a block is worth three.
std::vector<Sample> ScoredSamples(size_t games, bool blocks, uint64_t seed) {
  const Rules& rules = GameNamed("ataxx");
  Random random(seed);
  std::vector<Sample> samples;
  for (size_t game = 0; game < games; ++game) {
    Position position = *rules.ParsePosition(rules.info().layouts[blocks ? 1 + game % 3 : 0].fen);
    const Bitboard prized = Grow<SquareBoard<7>>(position.blocked);
    const auto worth = [&](Bitboard stones) { return Count(stones) + 2 * Count(stones & prized); };
    const GameState played = RandomGame(rules, position, random);
    for (const Move& move : played.moves()) {
      Sample& sample = samples.emplace_back(Sample::Of(rules, position));
      sample.starts_game = &move == played.moves().data();
      sample.score = static_cast<int16_t>(20 * (worth(sample.own) - worth(sample.other)));
      sample.result = PointsOf(played.winners(), position.seat) * Sample::kWin / kGamePoints;
      rules.Play(position, move);
    }
  }
  return samples;
}

class Fits : public testing::Test {
 protected:
  FitContext ContextFor(v1::Model model) const {
    FitContext context = {.rules = &rules_,
                          .level = SupportedSimdLevels().back(),
                          .scratch_directory = folder_.path()};
    context.settings.set_model(model);
    context.settings.set_epochs(3);
    context.settings.set_hidden_units(32);
    context.settings = *ResolveFitSettings(context.settings);
    return context;
  }

  std::string WriteSamples(std::span<const Sample> samples) {
    const std::string path = fmt::format("{}/{}.data", folder_.path(), ++files_);
    DataWriter writer = *DataWriter::Create(path, DataFormat::kSumito, {});
    writer.AddSamples(samples);
    EXPECT_TRUE(writer.Commit().ok());
    return path;
  }

  std::string WriteFor(v1::Model model, size_t games, uint64_t seed = 1) {
    const std::vector<Sample> samples = ScoredSamples(games, /*blocks=*/false, seed);
    if (InfoOf(model).plays()) return WriteSamples(samples);
    std::string table = "result,own,other\n";
    for (const Sample& sample : samples)
      table += fmt::format("{},{},{}\n", sample.Target(0), Count(sample.own), Count(sample.other));
    return folder_.Write(fmt::format("{}.csv", ++files_), table);
  }

  // The weights, and all of the report but the speed.
  static std::string Outcome(const FitContext& context, const std::vector<std::string>& paths) {
    absl::StatusOr<Fitted> fitted = FitFiles(context, paths);
    EXPECT_TRUE(fitted.ok()) << fitted.status();
    fitted->report.clear_positions_per_second();
    return Sha256Hex(fitted->weights.SerializeAsString()) + fitted->report.DebugString();
  }

  const Rules& rules_ = GameNamed("ataxx");
  TempFolder folder_;
  int files_ = 0;
};

class EachFit : public Fits, public testing::WithParamInterface<ModelInfo> {
 protected:
  FitContext context_ = ContextFor(GetParam().model);
};

// A network takes a third thread only past 150,000 positions.
TEST_P(EachFit, DoesNotDependOnTheThreads) {
  const std::vector<std::string> paths(4, WriteFor(GetParam().model, 700));
  ASSERT_GT(MeasureDataFile(paths[0], rules_, context_.settings)->positions, 42'000);
  context_.settings.set_epochs(1);
  for (const SimdLevel level : {SimdLevel::kScalar, context_.level}) {
    context_.level = level;
    context_.settings.set_threads(1);
    const std::string alone = Outcome(context_, paths);
    for (const uint32_t threads : {2, 7}) {
      context_.settings.set_threads(threads);
      EXPECT_EQ(Outcome(context_, paths), alone) << threads;
    }
  }
}

TEST_P(EachFit, GoesOnFromAnyCheckpointToTheSameResult) {
  // Enough for the `linear` model to begin on a sample of them.
  const std::vector<std::string> paths = {WriteFor(GetParam().model, 600)};
  const std::string plain = Outcome(context_, paths);
  std::vector<std::string> saved;
  context_.save_checkpoint = [&](std::string bytes) {
    saved.push_back(std::move(bytes));
    return absl::OkStatus();
  };
  EXPECT_EQ(Outcome(context_, paths), plain);
  const std::vector<std::string> checkpoints = saved;
  ASSERT_GE(checkpoints.size(), 2);
  context_.settings.set_threads(2);
  for (size_t i = 0; i < checkpoints.size(); ++i) {
    saved.clear();
    context_.checkpoint = checkpoints[i];
    EXPECT_EQ(Outcome(context_, paths), plain) << i;
    EXPECT_EQ(saved.size(), checkpoints.size() - 1 - i) << "steps were taken twice";
  }
}

TEST_P(EachFit, BeginsAgainIfItsCheckpointIsDamagedOrAnotherFits) {
  const std::vector<std::string> paths = {WriteFor(GetParam().model, 40)};
  const std::string weights = FitFiles(context_, paths)->weights.SerializeAsString();
  const auto first_checkpoint = [](FitContext context, const std::vector<std::string>& data) {
    std::string saved;
    context.save_checkpoint = [&](std::string bytes) {
      saved = std::move(bytes);
      return absl::CancelledError("stop here");
    };
    EXPECT_THAT(FitFiles(context, data), FailsSaying("stop here"));
    return saved;
  };
  const std::string good = first_checkpoint(context_, paths);
  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  FitContext other = context_;
  other.settings.set_regularization(0.5);
  for (const auto& [bytes, cause] :
       {std::pair{flipped, "checksum"},
        {good.substr(0, good.size() - 1), "cut off"},
        {std::string(good).replace(8, 1, "\x7f"), "format version 127"},
        {first_checkpoint(other, paths), "other data or settings"},
        {first_checkpoint(context_, {WriteFor(GetParam().model, 40, 2)}),
         "other data or settings"}}) {
    context_.checkpoint = bytes;
    const Fitted fitted = *FitFiles(context_, paths);
    EXPECT_TRUE(fitted.weights.SerializeAsString() == weights) << cause;
    EXPECT_THAT(fitted.report.warnings(), testing::Contains(testing::HasSubstr(cause)));
  }
}

TEST_P(EachFit, NamesTheMemoryThatItLacks) {
  const std::vector<std::string> paths = {WriteFor(GetParam().model, 40)};
  const FitSize size = *MeasureDataFile(paths[0], rules_, context_.settings);
  const uint64_t needed = EstimateFitMemory(rules_, context_.settings, size);
  context_.memory_limit = needed;
  EXPECT_TRUE(FitFiles(context_, paths).ok());
  context_.memory_limit = 1 << 20;
  const absl::StatusOr<Fitted> refused = FitFiles(context_, paths);
  EXPECT_TRUE(absl::IsResourceExhausted(refused.status()));
  EXPECT_THAT(refused, FailsSaying(fmt::format("needs about {} MiB, and may use 1 MiB",
                                               (needed + (1 << 20) - 1) >> 20)));
}

INSTANTIATE_TEST_SUITE_P(EveryModel, EachFit,
                         testing::ValuesIn(AllModels().begin(), AllModels().end()),
                         [](const auto& test) { return std::string(test.param.name); });

TEST_F(Fits, CountAllTheDataBeforeTheyRefuseToDeduplicateIt) {
  FitContext context = ContextFor(v1::FEATURES);
  context.settings.mutable_filter()->set_deduplicate(true);
  const std::vector<std::string> paths(20, WriteFor(v1::FEATURES, 100));
  const uint64_t positions = 20 * MeasureDataFile(paths[0], rules_, context.settings)->positions;
  context.memory_limit = EstimateFitMemory(rules_, context.settings, {.positions = 1000});
  const uint64_t needed = EstimateFitMemory(rules_, context.settings, {.positions = positions});
  EXPECT_THAT(FitFiles(context, paths),
              FailsSaying(fmt::format("about {} MiB", (needed >> 20) + 1)));
}

TEST_F(Fits, SurviveAnAllocationThatFails) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer cannot run under a limit on memory";
#endif
  FitContext context = ContextFor(v1::NNUE);
  context.settings.set_hidden_units(512);
  context.memory_limit = uint64_t{1} << 40;
  const std::vector<std::string> paths = {WriteFor(v1::NNUE, 10)};
  const auto fit_in_a_small_process = [&] {
    const rlimit limit = {64 << 20, 64 << 20};
    setrlimit(RLIMIT_DATA, &limit);
    fmt::print(stderr, "{}\n", MessageOf(FitFiles(context, paths).status()));
    std::filesystem::remove_all(folder_.path());
    std::_Exit(0);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(fit_in_a_small_process(), testing::ExitedWithCode(0),
              "out of memory: the fit needs about [0-9]+ MiB, and the system refused it");
}

TEST_F(Fits, DoNotDependOnHowGamesAreCutIntoFiles) {
  Random random(5);
  std::vector<v1::GameRecords> batches(3);
  for (int i = 0; i < 90; ++i) {
    v1::GameRecord& record = *batches[i / 30].add_games();
    const GameState game = RandomGame(rules_, rules_.DefaultStart(), random);
    record.set_start(rules_.FormatPosition(game.start()));
    record.set_moves(std::string(AsBytes(game.moves())));
    SetResult(game, game.winners(), *record.mutable_outcome());
  }
  const auto write = [&](std::span<const v1::GameRecords> games) {
    const std::string path = fmt::format("{}/{}.data", folder_.path(), ++files_);
    DataWriter writer = *DataWriter::Create(path, DataFormat::kSumito, {});
    for (const v1::GameRecords& batch : games) EXPECT_TRUE(writer.AddGames(batch).ok());
    EXPECT_TRUE(writer.Commit().ok());
    return path;
  };
  const std::span<const v1::GameRecords> all = batches;
  const FitContext context = ContextFor(v1::PATTERNS);
  EXPECT_EQ(Outcome(context, {write(all.first(1)), write(all.subspan(1))}),
            Outcome(context, {write(all)}));
}

TEST_F(Fits, KeepWhatANetworkKnewOfBlocksThroughDataWithoutThem) {
  const std::vector<Sample> unseen = ScoredSamples(30, /*blocks=*/true, 3);
  const auto mean_error = [&](const v1::WeightsFile& file) {
    std::vector<View> views;
    views.reserve(unseen.size());
    for (const Sample& sample : unseen) views.push_back(sample.view());
    const std::vector<int> scores =
        EvaluateViews(*LoadDecodedWeights(file, rules_), views, SimdLevel::kScalar);
    double total = 0;
    for (size_t i = 0; i < scores.size(); ++i) total += std::abs(scores[i] - unseen[i].score);
    return total / static_cast<double>(scores.size());
  };
  FitContext context = ContextFor(v1::NNUE);
  context.settings.set_score_weight(1);
  const std::vector<std::string> blocked = {WriteSamples(ScoredSamples(500, /*blocks=*/true, 1))};
  const std::vector<std::string> open = {WriteFor(v1::NNUE, 500)};
  const v1::WeightsFile expert = FitFiles(context, blocked)->weights;
  const double knowing = mean_error(expert);
  const double ignorant = mean_error(FitFiles(context, open)->weights);
  ASSERT_LT(knowing, ignorant / 4);
  context.initial = &expert;
  for (const uint32_t hidden_units : {32, 64}) {
    context.settings.set_hidden_units(hidden_units);
    const double after = mean_error(FitFiles(context, open)->weights);
    EXPECT_LT(after, knowing + (ignorant - knowing) / 5) << hidden_units;
  }
}

TEST_F(Fits, SayWhenTheyCannotStartFromANetwork) {
  FitContext context = ContextFor(v1::NNUE);
  const v1::WeightsFile wide = *DecodeWeights(ShippedWeights(rules_));
  context.initial = &wide;
  const std::vector<std::string> paths = {WriteFor(v1::NNUE, 10)};
  EXPECT_THAT(FitFiles(context, paths)->report.warnings(),
              testing::Contains(testing::HasSubstr("cannot shrink")));
  v1::WeightsFile cut = wide;
  cut.set_hidden_units(32);
  context.initial = &cut;
  EXPECT_THAT(FitFiles(context, paths), FailsSaying("the starting weights: the model needs"));
}

TEST(ModelTable, IsInOrderAndResolvesEverySetting) {
  for (size_t i = 0; i < AllModels().size(); ++i) {
    const ModelInfo& model = AllModels()[i];
    EXPECT_EQ(model.model, i);
    EXPECT_EQ(*ParseModel(model.name), model.model);
    v1::WeightsFile start;
    start.set_model(model.model);
    const v1::FitSettings resolved = *ResolveFitSettings({}, &start);
    EXPECT_EQ(resolved.model(), model.model);
    for (int field = 0; field < resolved.GetDescriptor()->field_count(); ++field) {
      const auto* described = resolved.GetDescriptor()->field(field);
      EXPECT_EQ(
          resolved.GetReflection()->HasField(resolved, described),
          !std::set<std::string>({"threads", "filter", "policy_games"}).contains(described->name()))
          << described->name();
    }
    EXPECT_EQ(ResolveFitSettings(resolved)->DebugString(), resolved.DebugString());
  }
  EXPECT_THAT(ParseModel("tree"), FailsSaying("use patterns, features, nnue or linear"));
}

TEST(ModelTable, RefitsANetworkGentlyUnlessItGrows) {
  v1::WeightsFile start;
  start.set_model(v1::NNUE);
  start.set_hidden_units(64);
  v1::FitSettings settings = *ResolveFitSettings({}, &start);
  EXPECT_EQ(std::tuple(settings.hidden_units(), settings.epochs(), settings.learning_rate()),
            std::tuple(64, 3, 0.001));
  settings.Clear();
  settings.set_hidden_units(96);
  settings = *ResolveFitSettings(settings, &start);
  EXPECT_EQ(std::pair(settings.epochs(), settings.learning_rate()), std::pair(10U, 0.003));
}

TEST(ModelTable, ChoosesWhatTrainingFits) {
  const Rules& ataxx = GameNamed("ataxx");
  EXPECT_EQ(ChooseTrainingModel(GameNamed("abalone"), {.early = true}), v1::FEATURES);
  EXPECT_EQ(ChooseTrainingModel(GameNamed("hexxagon"), {.games = 90'000}), v1::PATTERNS);
  EXPECT_EQ(ChooseTrainingModel(ataxx, {.early = true, .games = 29'999}), v1::PATTERNS);
  EXPECT_EQ(ChooseTrainingModel(ataxx, {.games = 30'000}), v1::NNUE);
  EXPECT_EQ(ChooseTrainingModel(ataxx, {.games = 30'000, .seconds_left = 119}), v1::PATTERNS);
  EXPECT_EQ(ChooseTrainingModel(ataxx, {.last_fitted = v1::NNUE, .seconds_left = 1}), v1::NNUE);
}

}  // namespace
}  // namespace sumito
