#include "coordinator/jobs/playing/openings.h"
#include "coordinator/jobs/range_set.h"
#include "coordinator/scheduling/results/auditor.h"
#include "coordinator/scheduling/results/result_watch.h"
#include "coordinator/scheduling/results/verification.h"
#include "core/rules/canonical.h"
#include "tests/unit/coordinator/no_inputs.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

TEST(RangeSet, AgreesWithAPlainSet) {
  Random random(1);
  RangeSet ranges;
  std::vector<bool> plain(100);
  for (int step = 0; step < 5000; ++step) {
    const uint64_t begin = random.Below(80);
    const Range range = {begin, begin + random.Below(12)};
    Range gap = range;
    while (gap.begin < gap.end && plain[gap.begin]) ++gap.begin;
    for (gap.end = gap.begin; gap.end < range.end && !plain[gap.end];) ++gap.end;
    ASSERT_TRUE(gap.empty() ? ranges.FirstGap(range).empty() : ranges.FirstGap(range) == gap)
        << step;
    const bool add = random.Below(2) == 0;
    add ? ranges.Add(range) : ranges.Remove(range);
    for (uint64_t unit = range.begin; unit < range.end; ++unit) plain[unit] = add;
  }
}

TEST(Openings, AreDistinctUnfinishedAndFixedByTheSeed) {
  for (const Rules* rules : AllGames()) {
    NoInputs inputs;
    v1::JobSpec spec;
    spec.mutable_openings()->mutable_usual_plies()->set_pair(rules->info().openings.match_plies);
    Openings openings = *Openings::Create(spec, {rules}, inputs, /*cycle=*/false);
    Openings again = *Openings::Create(spec, {rules}, inputs, /*cycle=*/false);
    ASSERT_EQ(openings.Available(1000), 1000);
    std::set<uint64_t> keys;
    for (uint64_t i = 0; i < again.Available(1000); ++i) {
      const Position position = *rules->ParsePosition(openings.At(i));
      ASSERT_EQ(openings.At(i), again.At(i));
      ASSERT_TRUE(rules->Judge(position) == 0 && rules->LooksLevel(openings.start(), position))
          << openings.At(i);
      ASSERT_TRUE(keys.insert(CanonicalKey(*rules, position)).second);
    }
  }
}

TEST(Openings, SharpOnesInCloningGamesGiveEachSideFiveMoreStones) {
  for (const std::string_view game : {"ataxx", "ataxx8", "dominate", "hexxagon"}) {
    const Rules* rules = *FindGame(game);
    NoInputs inputs;
    v1::JobSpec spec;
    spec.mutable_openings()->mutable_usual_plies()->set_pair(rules->info().openings.match_plies);
    ResolveOpeningMethod(rules->info(), /*pairs=*/true, *spec.mutable_openings());
    Openings openings = *Openings::Create(spec, {rules}, inputs, /*cycle=*/false);
    ASSERT_EQ(openings.Available(20000), 20000);
    std::set<uint64_t> keys;
    int plain = 0;
    for (uint64_t i = 0; i < 20000; ++i) {
      const Position position = *rules->ParsePosition(openings.At(i));
      ASSERT_TRUE(keys.insert(CanonicalKey(*rules, position)).second) << openings.At(i);
      ASSERT_EQ(position.seat, 0) << openings.At(i);
      const auto gain = [&](int side) {
        return rules->Material(position, side) - rules->Material(openings.start(), side);
      };
      plain += gain(0) == gain(1) && gain(0) >= 5 ? 1 : 0;
    }
    EXPECT_GE(plain, 19900) << game;
  }
}

TEST(Verification, RejectsAnyRecordThatDoesNotAddUp) {
  const Variant variant = *Variant::Of({});
  Random random(4);
  const GameState game = RandomGame(*variant.rules, *variant.Parse(""), random);
  v1::JobSpec spec;
  spec.add_engines()->mutable_built_in();
  v1::Unit unit;
  unit.set_kind(v1::Unit::SELF_PLAY);
  unit.add_engines(0);
  const auto verify = [&](const std::function<void(v1::GameRecord&)>& spoil) {
    v1::UnitResult result;
    v1::GameRecord& record = *result.add_games();
    record.set_moves(std::string(AsBytes(game.moves())));
    record.mutable_outcome()->mutable_engines()->Resize(2, 0);
    SetResult(game, game.winners(), *record.mutable_outcome());
    spoil(record);
    return VerifyUnit(spec, variant, unit, result);
  };
  const auto cut_short_as = [](v1::Termination termination) {
    return [termination](v1::GameRecord& r) {
      r.mutable_moves()->clear();
      r.mutable_outcome()->set_termination(termination);
    };
  };
  EXPECT_TRUE(verify([](v1::GameRecord&) {}).ok());
  EXPECT_THAT(
      verify([](v1::GameRecord& r) { r.mutable_outcome()->mutable_points()->SwapElements(0, 1); }),
      FailsSaying("does not follow"));
  EXPECT_THAT(verify([](v1::GameRecord& r) { (*r.mutable_moves())[1] = 0x7f; }),
              FailsSaying("ply 1 is illegal"));
  EXPECT_THAT(verify([](v1::GameRecord& r) { r.mutable_outcome()->set_engines(1, 7); }),
              FailsSaying("not the game that was asked"));
  EXPECT_THAT(verify(cut_short_as(v1::NORMAL)), FailsSaying("did not end"));
  EXPECT_THAT(verify(cut_short_as(v1::ADJUDICATED)), FailsSaying("without cause"));
  EXPECT_THAT(verify(cut_short_as(v1::TIME_FORFEIT)), FailsSaying("in a way that it cannot"));
}

TEST(Auditor, NeedsAThirdWorkerToSayWhoIsWrong) {
  Auditor auditor;
  const auto any_job = [](uint64_t) { return true; };
  const auto vote = [](const char* worker, uint64_t fingerprint) {
    v1::Audit::Vote cast;
    cast.set_worker(worker);
    cast.add_fingerprints(fingerprint);
    return cast;
  };
  v1::Audit audit;
  *audit.add_votes() = vote("liar", 1);
  auditor.Open(audit);
  EXPECT_EQ(auditor.Take("liar", any_job), nullptr);
  EXPECT_NE(auditor.Take("second", any_job), nullptr);
  EXPECT_THAT(auditor.Settle({0, 0}, vote("second", 2)), testing::IsEmpty());
  EXPECT_EQ(auditor.Take("second", any_job), nullptr);
  EXPECT_NE(auditor.Take("third", any_job), nullptr);
  EXPECT_THAT(auditor.Settle({0, 0}, vote("third", 2)), testing::ElementsAre("liar"));
  EXPECT_FALSE(auditor.has_waiting());
}

TEST(ResultWatch, AccusesOnlyTheOddWorker) {
  for (const auto& [score, forfeits] : {std::pair{0.5, 0.01}, {0.8, 0.01}, {0.5, 0.3}}) {
    ResultWatch watch;
    Random random(6);
    std::set<std::string> accused;
    for (int batch = 0; batch < 5000; ++batch) {
      const std::string worker = std::to_string(batch % 5);
      v1::UnitSummaries units;
      v1::UnitSummary& pair = *units.add_units();
      for (int side = 0; side < 2; ++side) {
        v1::Outcome& game = *pair.add_games();
        game.mutable_points()->Resize(2, 0);
        game.set_points(random.Uniform() < (worker == "0" ? score : 0.5) ? side : 1 - side,
                        kGamePoints);
        if (random.Uniform() < (worker == "0" ? forfeits : 0.01))
          game.set_termination(v1::TIME_FORFEIT);
      }
      if (!accused.contains(worker) && watch.Add(worker, units, true))
        watch.Forget(*accused.insert(worker).first);
    }
    EXPECT_EQ(accused, score == 0.5 && forfeits == 0.01 ? std::set<std::string>()
                                                        : std::set<std::string>{"0"});
  }
}

}  // namespace
}  // namespace sumito
