#include <gmock/gmock.h>

#include "coordinator/jobs/results/typed.h"
#include "coordinator/report/job_report.h"
#include "coordinator/report/text.h"
#include "coordinator/store/batch_log.h"
#include "tests/simulation/longest/longest.pb.h"
#include "tests/simulation/simulated_worker.h"

namespace sumito {

extern const JobKind kLongestKind;

namespace {

TEST(AKindFromOutside, RunsResumesAndReports) {
  v1::JobSpec spec;
  Wrap(v1::LongestSpec(), *spec.mutable_other());
  World world(1);
  EXPECT_FALSE(world.Submit(spec, {"greedy"}).ok());
  RegisterJobKind(kLongestKind);

  world.AddWorker();
  const uint64_t id = *world.Submit(spec, {"greedy"});
  world.Run(5);
  ASSERT_TRUE(world.Change(id, v1::ChangeJobRequest::PAUSE).ok() && world.RunJobs(1));
  EXPECT_THAT(world.Status(id).games(), testing::AllOf(testing::Gt(0), testing::Lt(50)));
  ASSERT_TRUE(world.Change(id, v1::ChangeJobRequest::RESUME).ok());
  world.Run(3);
  world.Crash(1);
  ASSERT_TRUE(world.RunJobs(100));

  std::vector<uint32_t> plies;
  ASSERT_TRUE(ScanGames(world.database(), id, 0, 50, [&](const v1::GameRecords& games) {
                for (const v1::GameRecord& game : games.games())
                  plies.push_back(game.outcome().plies());
                return absl::OkStatus();
              }).ok());
  const auto longest = std::ranges::max_element(plies);
  const auto number = longest - plies.begin() + 1;
  const v1::JobStatus job = world.Status(id);
  const Json report = ReportOf(job);
  EXPECT_EQ(report["kind"], "longest");
  EXPECT_EQ(report["games"], 50);
  EXPECT_EQ(report["plies"], *longest);
  EXPECT_EQ(report["number"], number);
  const std::string line = fmt::format("Game {} lasted {} plies", number, *longest);
  EXPECT_THAT(FormatDocument(DocumentOf(job)), testing::StartsWith(line + "\nJob 1 ended after"));
  EXPECT_EQ(DescribeWholeJob(job)["document"][0], line);
}

}  // namespace
}  // namespace sumito
