#include "coordinator/store/brief_outcomes.h"

#include "sumito/v1/store.pb.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

v1::UnitSummaries RandomSummaries(Random& random) {
  v1::UnitSummaries summaries;
  for (int u = 0; u < 50; ++u) {
    v1::UnitSummary& unit = *summaries.add_units();
    unit.set_fingerprint(random.Next());
    unit.mutable_analysis()->set_score(-5);
    for (size_t sides = random.Below(7), g = 0; g < sides; ++g) {
      v1::Outcome& game = *unit.add_games();
      for (size_t side = 0; side < sides; ++side) {
        game.add_engines(random.Below(256));
        game.add_points(random.Below(61));
        game.add_material(random.Below(300));
      }
      game.set_termination(static_cast<v1::Termination>(random.Below(v1::Termination_ARRAYSIZE)));
      game.set_reason(std::string(random.Below(200), 'x'));
      game.set_fingerprint(random.Next());
    }
  }
  return summaries;
}

TEST(BriefOutcomes, AgreeWithTheMessages) {
  Random random(1);
  const v1::UnitSummaries summaries = RandomSummaries(random);
  const std::string bytes = summaries.SerializeAsString();
  int units = 0;
  const auto compare = [&](std::span<const BriefOutcome> games) {
    const v1::UnitSummary& unit = summaries.units(units++);
    EXPECT_EQ(games.size(), unit.games_size());
    for (int g = 0; g < unit.games_size(); ++g) {
      const v1::Outcome& game = unit.games(g);
      EXPECT_TRUE(
          std::ranges::equal(std::span(games[g].engines).first(games[g].sides), game.engines()));
      EXPECT_TRUE(
          std::ranges::equal(std::span(games[g].points).first(games[g].sides), game.points()));
      EXPECT_EQ(games[g].termination, game.termination());
      EXPECT_EQ(games[g].fingerprint, game.fingerprint());
      EXPECT_EQ(games[g].serialized, game.SerializeAsString());
    }
    return true;
  };
  EXPECT_TRUE(ReadBriefOutcomes(bytes, compare));
  EXPECT_EQ(units, summaries.units_size());
}

TEST(BriefOutcomes, RefuseWhatProtobufRefusesWhenCutOff) {
  Random random(2);
  const std::string bytes = RandomSummaries(random).SerializeAsString();
  for (size_t size = 0; size < 3000; ++size) {
    const std::string cut = bytes.substr(0, size);
    EXPECT_EQ(ReadBriefOutcomes(cut, [](auto) { return true; }),
              v1::UnitSummaries().ParseFromString(cut))
        << size;
  }
}

}  // namespace
}  // namespace sumito
