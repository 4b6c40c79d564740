// What the scheduler does in particular situations.
#include <gmock/gmock.h>

#include "coordinator/store/bulk_writes.h"
#include "coordinator/store/catalog_tables.h"
#include "tests/simulation/scenarios.h"
#include "tests/simulation/simulated_worker.h"

namespace sumito {
namespace {

using testing::HasSubstr;
using Change = v1::ChangeJobRequest;

Scenario ScenarioNamed(const std::string& name) {
  const std::vector<Scenario> all = SmallScenarios();
  return *std::ranges::find(all, name, &Scenario::name);
}

uint64_t SubmitNamed(World& world, const std::string& name) {
  const Scenario scenario = ScenarioNamed(name);
  return *world.Submit(scenario.spec, scenario.engines);
}

uint64_t SubmitSelfPlay(World& world, uint64_t games, int priority = 0, uint32_t share = 1) {
  v1::JobSpec spec = QuickSpec();
  spec.mutable_selfplay()->set_games(games);
  spec.set_priority(priority);
  spec.set_share(share);
  return *world.Submit(spec, {"greedy"});
}

TEST(Dispatch, SplitsWorkersByPriorityAndThenByShare) {
  World world(1);
  for (int i = 0; i < 4; ++i) world.AddWorker();
  const uint64_t one = SubmitSelfPlay(world, 1'000'000);
  const uint64_t three = SubmitSelfPlay(world, 1'000'000, 0, 3);
  const uint64_t low = SubmitSelfPlay(world, 1'000'000, -1);
  world.Run(100);
  EXPECT_NEAR(static_cast<double>(world.Status(three).games()) /
                  static_cast<double>(world.Status(one).games()),
              3, 0.3);
  EXPECT_LE(world.Status(low).games(), 8);
}

TEST(Dispatch, AQueuedTrainSpendsNoneOfItsBudget) {
  World world(1);
  world.AddWorker();
  const uint64_t first = SubmitSelfPlay(world, 1'000'000, 1);
  world.Run(1);
  Scenario train = ScenarioNamed("train");
  train.spec.mutable_train()->set_budget_seconds(100);
  const uint64_t job = *world.Submit(train.spec, train.engines);
  world.Run(300);
  EXPECT_TRUE(world.Status(job).queued());
  EXPECT_EQ(world.Status(job).waiting(), "queued behind other jobs");
  EXPECT_LT(world.Status(job).seconds(), 1);
  ASSERT_TRUE(world.Change(first, Change::CANCEL).ok() && world.RunJobs(300));
  EXPECT_EQ(world.Answer(job)["generations"].size(), 2);
}

TEST(Dispatch, GivesAGameTheMemoryThatItsEnginesNeed) {
  World world(1);
  SimulatedWorker& small = world.AddWorker({.threads = 8, .memory_mb = 3});
  v1::JobSpec spec = QuickSpec();
  spec.mutable_match()->set_games(40);
  const uint64_t job = *world.Submit(spec, {"material,hash=2", "material,hash=2,nodes=20"});
  world.Run(5);
  EXPECT_EQ(world.Status(job).waiting(),
            "waiting for a worker with 4 MB of memory, for option.Hash");
  SimulatedWorker& large = world.AddWorker({.threads = 8, .memory_mb = 8});
  ASSERT_TRUE(world.RunJobs(100));
  EXPECT_EQ(small.tasks_started(), 0);
  EXPECT_EQ(large.max_running(), 2);
}

TEST(Dispatch, NamesTheLagThatLeavesThreadsIdle) {
  World world(1);
  world.AddWorker({.threads = 64});
  Scenario spsa = ScenarioNamed("spsa");
  spsa.spec.mutable_spsa()->set_games(4000);
  const uint64_t job = *world.Submit(spsa.spec, spsa.engines);
  world.Run(6);
  EXPECT_THAT(world.Status(job).warnings(), testing::Contains(HasSubstr("--lag 8 leaves")));
}

TEST(ReleasedWorkers, AreNotGivenSearchOptionsThatTheyLack) {
  World world(1);
  SimulatedWorker& released = world.AddWorker({.released = true});
  v1::JobSpec spec = QuickSpec();
  spec.mutable_match()->set_games(4);
  const uint64_t job = *world.Submit(spec, {"material,tempo=5", "greedy"});
  world.Run(2);
  EXPECT_EQ(world.Status(job).waiting(), "waiting for a worker with a newer Sumito");
  world.AddWorker({});
  EXPECT_TRUE(world.RunJobs(100));
  EXPECT_EQ(released.tasks_started(), 0);
}

TEST(Fits, GoToTheLargestWorkerThatCanAndSurviveIt) {
  const auto weights = [](bool kill) {
    World world(1);
    world.fit_seconds_per_game = 0.1;
    SimulatedWorker& released = world.AddWorker({.threads = 16, .released = true});
    const uint64_t data = SubmitNamed(world, "selfplay");
    EXPECT_TRUE(world.RunJobs(100) && released.tasks_started() > 0);
    v1::JobSpec spec = QuickSpec();
    spec.mutable_fit()->add_data()->set_job(data);
    spec.mutable_fit()->mutable_settings()->set_model(v1::FEATURES);
    spec.mutable_fit()->mutable_settings()->set_regularization(1000);
    const uint64_t job = *world.Submit(spec, {"material"});
    world.Run(2);
    EXPECT_EQ(world.Status(job).waiting(), "waiting for a worker with a newer Sumito");
    EXPECT_THAT(MessageOf(world.Change(data, Change::DELETE)), HasSubstr("still needs"));
    SimulatedWorker& small = world.AddWorker({.threads = 1});
    SimulatedWorker& large = world.AddWorker({.threads = 4});
    world.RunUntil([&] { return world.Status(job).progress() > 0; }, 100);
    EXPECT_EQ(std::pair(small.tasks_started(), large.tasks_started()), std::pair(0UL, 1UL));
    if (kill) large.Kill();
    EXPECT_TRUE(world.RunJobs(100));
    EXPECT_EQ(small.fits_resumed(), kill ? 1 : 0);
    return world.Status(job).product().built_in().weights();
  };
  EXPECT_EQ(weights(true), weights(false));
  EXPECT_NE(weights(false), "");
}

TEST(Train, PlaysOnDuringTheFitAndEndsTheSameOnAnyCluster) {
  const auto run = [](int workers) {
    World world(workers);
    world.fit_seconds_per_game = 0.05;
    for (int i = 0; i < workers; ++i) world.AddWorker();
    v1::JobSpec spec = QuickSpec();
    spec.mutable_train()->set_generations(3);
    LearnFromShortGames(spec);
    const uint64_t job = *world.Submit(spec, {"material"});
    bool overlapped = false;
    EXPECT_TRUE(world.RunUntil(
        [&] {
          std::set<std::string> busy;
          for (const auto& [id, live] : world.scheduler()->board().jobs()) {
            if (!live->dispatch.leases.empty()) busy.insert(live->stored.status.kind());
          }
          overlapped = overlapped || (busy.contains("fit") && busy.contains("selfplay"));
          return world.scheduler()->board().jobs().empty();
        },
        10'000));
    EXPECT_TRUE(overlapped || workers == 1);
    EXPECT_EQ(world.Status(job).state(), v1::DONE) << world.Status(job).error();
    return std::pair(world.Answer(job), world.Status(job).product().identity());
  };
  EXPECT_EQ(run(1), run(100));
}

TEST(Crashes, AUnitThatKillsItsWorkersFailsItsJob) {
  World world(1);
  for (int i = 0; i < 8; ++i) {
    world.AddWorker({.dies_of = [](const v1::Batch& batch) {
      return batch.lease().job() == 1 && batch.lease().first_unit() <= 5 &&
             batch.lease().first_unit() + batch.units_size() > 5;
    }});
  }
  const uint64_t job = SubmitNamed(world, "match");
  ASSERT_TRUE(world.RunJobs(100));
  EXPECT_THAT(world.Status(job).error(), HasSubstr("unit 5 has killed each of the 3 workers"));
  EXPECT_EQ(std::ranges::count_if(world.workers(), [](auto& w) { return w->is_alive(); }), 4);
}

TEST(Crashes, ALostConnectionIsNoEvidenceAgainstAUnit) {
  World world(1);
  world.game_seconds = 15;
  for (int i = 0; i < 8; ++i) world.AddWorker();
  const uint64_t job = SubmitNamed(world, "match");
  for (int cut = 0; cut < 100; ++cut) {
    world.Run(0.7);
    for (const auto& worker : world.workers()) worker->CutConnection();
  }
  ASSERT_TRUE(world.RunJobs(1000));
  EXPECT_EQ(world.Status(job).state(), v1::DONE) << world.Status(job).error();
}

TEST(Audits, OutlastARestart) {
  World world(1);
  SimulatedWorker& liar = world.AddWorker({.lie = [](v1::BatchResult& result) {
    for (v1::UnitResult& unit : *result.mutable_units())
      unit.mutable_games(0)->set_scores(unit.games(0).moves());
  }});
  SubmitSelfPlay(world, 1000);
  world.Run(3);
  liar.Kill();
  world.Crash(1);
  for (int i = 0; i < 2; ++i) world.AddWorker();
  world.Run(2);
  ASSERT_TRUE(world.RunJobs(1000));
  EXPECT_TRUE(world.scheduler()->roster().IsQuarantined(liar.name()));
}

TEST(Audits, GoByTheLeaseAndNotByWhatTheWorkerSays) {
  World world(1, {.audit_share = 1});
  const uint64_t pairs = SubmitNamed(world, "round robin");
  const uint64_t games = SubmitNamed(world, "selfplay");
  for (int i = 0; i < 2; ++i) world.AddWorker();
  world.AddWorker({.lie = [&](v1::BatchResult& result) {
    result.mutable_lease()->set_job(pairs + games - result.lease().job());
    result.mutable_lease()->set_first_unit(7);
  }});
  ASSERT_TRUE(world.RunJobs(1000));
  EXPECT_EQ(world.scheduler()->roster().CountQuarantined(), 0);
  EXPECT_GT(world.database().Number("SELECT count(*) FROM batches WHERE worker = 'w2'"), 0);
}

TEST(Checkpoints, SpareARestartTheLogAndAreNotNeeded) {
  for (const Scenario& scenario : SmallScenarios()) {
    if (KindOf(scenario.spec).units == JobKind::Units::kNone) continue;
    World world(1);
    world.AddWorker();
    const uint64_t job = *world.Submit(scenario.spec, scenario.engines);
    world.RunUntil([&] { return world.Status(job).units() >= 12; }, 100);
    ASSERT_TRUE(world.Change(job, Change::PAUSE).ok() && world.RunJobs(10));
    const v1::JobStatus paused = world.Status(job);
    ASSERT_EQ(FindCheckpoint(world.database(), job)->units, paused.units()) << scenario.name;

    // With half of what it is made of gone, the job still comes out the same.
    for (const char* damage : {"UPDATE batches SET summaries = x'' WHERE first_unit = 0",
                               "UPDATE checkpoint_parts SET bytes = bytes || 'x'"}) {
      world.database().RunScript(fmt::format("BEGIN; {};", damage));
      StoreInputs inputs(world.database());
      const auto rebuilt = RebuildJob(world.database(), paused, inputs, false);
      world.database().RunScript("ROLLBACK;");
      ASSERT_TRUE(rebuilt.ok()) << scenario.name << ": " << rebuilt.status();
      (*rebuilt)->logic().WriteTree([](uint64_t /*last_key*/, std::string_view /*page*/) {});
      v1::JobStatus again = paused;
      DescribeWith((*rebuilt)->logic(), again);
      EXPECT_EQ(again.result().value(), paused.result().value()) << scenario.name;
    }
  }
}

TEST(Names, BelongToAJobFromItsSubmission) {
  World world(1);
  const Scenario spsa = ScenarioNamed("spsa");
  Scenario train = ScenarioNamed("train");
  const uint64_t first = *world.Submit(spsa.spec, spsa.engines);
  ASSERT_TRUE(world.Submit(train.spec, train.engines).ok());
  for (const char* name : {"tuned", "learnt", "learnt-g7"}) {
    train.spec.mutable_train()->set_name(name);
    EXPECT_THAT(MessageOf(world.Submit(train.spec, train.engines).status()),
                HasSubstr("which has not finished"));
  }
  ASSERT_TRUE(world.Change(first, Change::CANCEL).ok());
  world.Run(1);
  EXPECT_TRUE(world.Submit(spsa.spec, spsa.engines).ok());
}

TEST(Submissions, ThatAreSentAgainRunOnce) {
  World world(1);
  world.AddWorker({.threads = 8});
  Scenario tree = ScenarioNamed("explore");
  const uint64_t job = *world.Submit(tree.spec, tree.engines, "first");
  EXPECT_EQ(*world.Submit(tree.spec, tree.engines, "first"), job);
  ASSERT_TRUE(world.RunJobs(100));
  tree.spec.mutable_explore()->set_positions(400);
  for (int attempt = 0; attempt < 2; ++attempt)
    EXPECT_EQ(world.Submit(tree.spec, tree.engines, "second").value_or(0), job);
  ASSERT_TRUE(world.RunJobs(100));
  EXPECT_EQ(*world.Submit(tree.spec, tree.engines, "second"), job);
  EXPECT_EQ(world.Status(job).state(), v1::DONE);
  EXPECT_EQ(world.Status(job).spec().explore().earlier_size(), 1);
}

TEST(Submissions, StoreEveryDefault) {
  World world(1);
  v1::JobSpec asked;
  asked.mutable_bisect();
  const v1::JobSpec spec = world.Status(*world.Submit(asked, {"material", "greedy"})).spec();
  EXPECT_EQ(std::tuple(spec.bisect().elo(), spec.bisect().confidence(), spec.bisect().max_games()),
            std::tuple(50.0, 0.97, 100'000UL));
  EXPECT_EQ(std::tuple(spec.lag(), spec.share(), spec.conditions().margin_ms(),
                       spec.conditions().timeout_ms(), spec.openings().usual_plies().pair()),
            std::tuple(32U, 1U, 100U, 60'000U, 5U));
  EXPECT_EQ(spec.openings().start(), "x5o/7/7/7/7/7/o5x x 0 1");
}

TEST(Deleting, LeavesNothingOfAJob) {
  World world(1);
  world.AddWorker({.threads = 8});
  const std::array jobs = {SubmitNamed(world, "explore"), SubmitNamed(world, "train")};
  ASSERT_TRUE(world.RunJobs(1000));
  for (const uint64_t job : jobs) ASSERT_TRUE(world.Change(job, Change::DELETE).ok());
  world.Run(2);
  EXPECT_EQ(world.database().Number(
                "SELECT (SELECT count(*) FROM jobs) + (SELECT count(*) FROM batches) + (SELECT "
                "count(*) FROM tree_pages) + (SELECT count(*) FROM checkpoint_parts) + (SELECT "
                "count(*) FROM garbage) + (SELECT count(*) FROM audits)"),
            0);
  EXPECT_TRUE(FindEngine(world.database(), "learnt").has_value());
}

}  // namespace
}  // namespace sumito
