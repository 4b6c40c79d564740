// Jobs of every kind through seeded storms of faults. SUMITO_SCHEDULES says how many, and
// SUMITO_SEED runs one alone, with the coordinator's log.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>

#include "coordinator/store/batch_log.h"
#include "coordinator/store/bulk_writes.h"
#include "tests/simulation/scenarios.h"
#include "tests/simulation/simulated_worker.h"

namespace sumito {
namespace {

constexpr double kSecondsToRecover = 900;

const Json& CalmAnswer(const Scenario& scenario) {
  static std::map<std::string, Json> answers;
  if (!answers.contains(scenario.name)) {
    World world(0);
    world.AddWorker();
    const uint64_t job = *world.Submit(scenario.spec, scenario.engines);
    EXPECT_TRUE(world.RunJobs(kSecondsToRecover));
    answers[scenario.name] = world.Answer(job);
    EXPECT_EQ(answers[scenario.name]["state"], "done") << answers[scenario.name];
  }
  return answers[scenario.name];
}

// One lie passes every check but an audit, and the other is an illegal move.
void SpoilScores(v1::BatchResult& result) {
  for (v1::UnitResult& unit : *result.mutable_units()) {
    if (unit.has_analysis()) unit.mutable_analysis()->set_score(unit.analysis().score() / 2 + 77);
    for (v1::GameRecord& game : *unit.mutable_games()) game.set_scores(game.moves());
  }
}

void SpoilMoves(v1::BatchResult& result) {
  for (v1::UnitResult& unit : *result.mutable_units()) {
    for (v1::GameRecord& game : *unit.mutable_games()) game.mutable_moves()->append("\xff\x7f");
  }
}

// Each counted unit is in the log exactly once, and the counts are the log's.
void ExpectLogMatches(World& world, uint64_t id) {
  const v1::JobStatus job = world.Status(id);
  uint64_t reached = 0;
  uint64_t games = 0;
  ScanSummaries(world.database(), id, 0, [&](uint64_t first, const v1::UnitSummaries& summaries) {
    EXPECT_TRUE(reached < job.units() ? first == reached : first >= reached)
        << "job " << id << " has a row at " << first << " after one that ends at " << reached;
    reached = first;
    for (const v1::UnitSummary& unit : summaries.units())
      games += reached++ < job.units() ? unit.games_size() : 0;
    return true;
  });
  EXPECT_GE(reached, job.units());
  if (job.units() > 0) {
    EXPECT_EQ(games, job.games());
  }
  for (const uint64_t step : ChildIds(world.database(), id)) ExpectLogMatches(world, step);
}

class Storm {
 public:
  explicit Storm(uint64_t seed)
      : has_liar_(seed % 4 == 0),
        world_(seed, {.lease = std::chrono::seconds(8), .audit_share = has_liar_ ? 1 : 0.1}) {}

  void RunAndCheck() {
    Begin();
    for (int strikes = 3 + static_cast<int>(random().Below(25)); strikes > 0; --strikes) {
      world_.Run(2 * random().Uniform());
      Strike();
    }
    world_.faults = {};
    ASSERT_TRUE(world_.RunUntil([&] { return ResumeAll(); }, kSecondsToRecover))
        << "no progress once the faults had stopped: " << Stuck();
    EXPECT_THAT(world_.violations, testing::IsEmpty());
    for (const auto& [id, scenario] : jobs_) {
      // A job that ended before its liar was caught must say so.
      if (!has_liar_ || !world_.Status(id).suspect()) {
        EXPECT_EQ(world_.Answer(id), CalmAnswer(*scenario)) << scenario->name;
      }
      ExpectLogMatches(world_, id);
    }
    for (const auto& worker : world_.workers()) {
      EXPECT_TRUE(worker->traits().lie ||
                  !world_.scheduler()->roster().IsQuarantined(worker->name()))
          << worker->name() << " is honest";
    }
    world_.Run(3);
    const uint64_t writes = world_.writes();
    world_.Run(10);
    EXPECT_EQ(world_.writes(), writes) << "an idle coordinator writes";
    EXPECT_EQ(world_.database().Number("SELECT count(*) FROM garbage"), 0);
  }

 private:
  Random& random() { return world_.random(); }
  double Sometimes(double most) { return random().Below(2) == 0 ? most * random().Uniform() : 0; }

  void Begin() {
    static const std::vector<Scenario> kScenarios = SmallScenarios();
    for (int workers = 1 + static_cast<int>(random().Below(4)); workers > 0; --workers)
      world_.AddWorker({.threads = 1 + random().Below(3)});
    if (has_liar_) {
      for (int i = 0; i < 2; ++i) world_.AddWorker({.reliable = true});
      world_.AddWorker({.lie = random().Below(3) > 0 ? SpoilScores : SpoilMoves});
    }
    const size_t first = random().Below(kScenarios.size());
    for (size_t i = 0, count = 1 + random().Below(2); i < count; ++i) {
      const Scenario& scenario = kScenarios[(first + 3 * i) % kScenarios.size()];
      v1::JobSpec spec = scenario.spec;
      spec.set_batch_units(random().Below(2) * random().Below(9));
      jobs_[*world_.Submit(spec, scenario.engines)] = &scenario;
    }
    world_.game_seconds = 0.02 + 0.5 * random().Uniform();
    world_.faults = {.lose = Sometimes(0.1),
                     .repeat = Sometimes(0.3),
                     .delay = Sometimes(0.3),
                     .fail_write = Sometimes(0.3)};
  }

  void Strike() {
    SimulatedWorker& worker = *world_.workers()[random().Below(world_.workers().size())];
    const bool may_suffer = worker.is_alive() && !worker.traits().reliable;
    const uint64_t job = std::next(jobs_.begin(), random().Below(jobs_.size()))->first;
    switch (random().Below(7)) {
      case 0:
        return world_.Crash(2 * random().Uniform());
      case 1:
        if (!may_suffer) return;
        worker.Kill();
        world_.AddWorker({.threads = 1 + random().Below(3)});
        return;
      case 2:
        return worker.Freeze(may_suffer ? 12 * random().Uniform() : 0);
      case 3:
        if (may_suffer) worker.CutConnection();
        return;
      case 4:
        return world_.Change(job, v1::ChangeJobRequest::PAUSE).IgnoreError();
      default:
        return world_.Change(job, v1::ChangeJobRequest::RESUME).IgnoreError();
    }
  }

  // Returns whether all the jobs have ended.
  bool ResumeAll() {
    if (world_.scheduler() == nullptr) return false;
    for (const auto& [id, scenario] : jobs_) {
      if (world_.scheduler()->board().Find(id) == nullptr &&
          world_.Status(id).state() != v1::FAILED)
        world_.Change(id, v1::ChangeJobRequest::RESUME).IgnoreError();
    }
    return world_.scheduler()->board().jobs().empty();
  }

  std::string Stuck() {
    std::string text;
    for (const auto& [id, job] : world_.scheduler()->board().jobs()) {
      const v1::JobStatus status = world_.Status(id);
      text += fmt::format("job {} ({}) has {} units, {}; ", id, status.kind(), status.units(),
                          status.waiting());
    }
    return text;
  }

  const bool has_liar_;
  World world_;
  std::map<uint64_t, const Scenario*> jobs_;
};

uint64_t NumberFromEnvironment(const char* name, uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtoull(text, nullptr, 10) : otherwise;
}

TEST(FaultSchedules, EndWithTheAnswersOfACalmRun) {
  const uint64_t only = NumberFromEnvironment("SUMITO_SEED", 0);
  const uint64_t last = only > 0 ? only : NumberFromEnvironment("SUMITO_SCHEDULES", 300);
  for (uint64_t seed = std::max<uint64_t>(only, 1); seed <= last; ++seed) {
    Storm(seed).RunAndCheck();
    ASSERT_FALSE(HasFailure()) << "SUMITO_SEED=" << seed << " scripts/simulate repeats this";
  }
}

TEST(FaultSchedules, AreFixedByTheirSeeds) {
  const auto trace = [](uint64_t seed) {
    World world(seed);
    world.faults = {.lose = 0.05, .repeat = 0.2, .delay = 0.2};
    for (int i = 0; i < 3; ++i) world.AddWorker({.threads = 2});
    const Scenario scenario = SmallScenarios().back();
    EXPECT_TRUE(world.Submit(scenario.spec, scenario.engines).ok() && world.RunJobs(900));
    return std::tuple(world.seconds(), world.writes(), world.random().Next());
  };
  EXPECT_EQ(trace(5), trace(5));
  EXPECT_NE(trace(5), trace(6));
}

}  // namespace
}  // namespace sumito
