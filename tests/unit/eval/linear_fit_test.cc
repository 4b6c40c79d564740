#include "eval/fit/fit.h"
#include "eval/fit/linear/newton.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

class LinearFit : public testing::Test {
 protected:
  LinearFit() {
    context_.settings.set_model(v1::LINEAR);
    context_.settings.set_scale(1);
    context_.settings.set_validation(0);
    context_.settings = *ResolveFitSettings(context_.settings);
  }

  // A game's rows are close to each other and share one result. In sparse rows most terms are zero.
  RowSet PlantedGames(std::span<const double> weights, int games, bool sparse) {
    RowSet rows(*Spool::Create(folder_.path()));
    for (int game = 1; game <= games; ++game) {
      std::vector<TermValue> values;
      double logit = 0;
      for (uint32_t term = 0; term < weights.size(); ++term) {
        if (sparse && random_.Below(8) != 0) continue;
        values.push_back({term, static_cast<float>(2 * random_.Uniform() - 1)});
        logit += weights[term] * values.back().value;
      }
      const float result = random_.Uniform() < 1 / (1 + std::exp(-logit)) ? 1 : 0;
      for (int row = 0; row < 8; ++row) {
        std::vector<TermValue> near = values;
        for (TermValue& entry : near)
          entry.value += static_cast<float>(random_.Uniform() - 0.5) / 10;
        rows.Add(result, game, near).IgnoreError();
      }
    }
    rows.Flush().IgnoreError();
    return rows;
  }

  absl::StatusOr<Fitted> FitText(std::string_view text) {
    v1::DataSource source;
    source.set_path(folder_.Write("terms.csv", text));
    return Fit(context_, {&source, 1}, {});
  }

  TempFolder folder_;
  Random random_{11};
  FitContext context_ = {.rules = &GameNamed("ataxx"),
                         .level = SupportedSimdLevels().back(),
                         .scratch_directory = folder_.path()};
};

TEST_F(LinearFit, RecoversPlantedWeightsWithHonestErrors) {
  const std::vector<std::string> names(24, "term");
  for (const bool sparse : {false, true}) {
    double within = 0;
    for (int run = 0; run < 25; ++run) {
      std::vector<double> planted(names.size());
      for (double& weight : planted) weight = random_.Uniform() - 0.5;
      const Fitted fitted = *FitLinear(context_, names, PlantedGames(planted, 3000, sparse),
                                       PlantedGames(planted, 0, sparse));
      for (int i = 0; i < fitted.report.terms_size(); ++i)
        within += std::abs(fitted.report.terms(i).value() - planted[i]) <
                          2 * fitted.report.terms(i).error()
                      ? 1
                      : 0;
    }
    fmt::print("{:.1f}% of 600 weights lie within two standard errors\n", within / 6);
    EXPECT_NEAR(within / 600, 0.9545, 0.025);
  }
}

TEST_F(LinearFit, GradientMatchesFiniteDifferences) {
  for (const bool sparse : {false, true}) {
    std::vector<double> weights(12, 0.3);
    const RowSet rows = PlantedGames(weights, 200, sparse);
    for (const SimdLevel level : SupportedSimdLevels()) {
      context_.level = level;
      std::vector<double> gradient(weights.size());
      LinearLoss(context_, rows, weights, gradient);
      for (size_t i = 0; i < weights.size(); ++i) {
        std::vector<double> above = weights;
        std::vector<double> below = weights;
        above[i] += 0.01;
        below[i] -= 0.01;
        EXPECT_NEAR(
            gradient[i],
            (LinearLoss(context_, rows, above, {}) - LinearLoss(context_, rows, below, {})) / 0.02,
            1e-5);
      }
    }
  }
}

TEST_F(LinearFit, NamesTermsThatCannotBeSeparated) {
  std::string csv = "result,a,b,sum,free,zero\n";
  for (int row = 0; row < 2000; ++row) {
    const uint32_t a = random_.Below(5);
    const uint32_t b = random_.Below(5);
    csv += fmt::format("{},{},{},{},{},0\n", random_.Below(2), a, b, a + b, random_.Below(7));
  }
  const Fitted fitted = *FitText(csv);
  EXPECT_THAT(fitted.report.warnings(),
              testing::Contains(testing::EndsWith("each other: a, b, sum")));
  EXPECT_THAT(fitted.report.warnings(), testing::Contains(testing::EndsWith("are 0: zero")));
}

TEST_F(LinearFit, ReadsEveryFormOfTheSameRows) {
  const double clean = FitText("result,a,b\n1,1.5,0\n0,0.5,2\n0.5,1,1\n")->report.terms(0).value();
  for (const char* text : {"My terms\r\n\"a\";\"Result\";b;\r\n1,5;1;0;\r\n\r\n0,5;0;2\r\n1;1/2;1",
                           "1 1:1.5\n-1 1:.5 2:2 # x\n0.5 2:1 1:1\n",
                           ",result,a,b\n0,1,1.5,0\n1,0,0.5,2\n2,0.5,1,1\n"}) {
    EXPECT_NEAR(FitText(text)->report.terms(0).value(), clean, 1e-5) << text;
  }
  EXPECT_THAT(FitText("result,a\n1,1\n0,x\n"), FailsSaying("terms.csv:3: 'a' is 'x'"));
  EXPECT_THAT(FitText("1,2\n0,1\n"), FailsSaying("must name the columns"));
  context_.settings.mutable_filter()->set_skip_bad_rows(true);
  EXPECT_EQ(FitText("result,a\n1,1\n0,x\n7,1\n0,2\n")->report.skipped_rows(), 2);
}

}  // namespace
}  // namespace sumito
