// Sumito's own threads, with no gRPC between them: Debian's is not instrumented, so ThreadSanitizer
// cannot see its locks.
#include <thread>

#include "coordinator/control/control_plane.h"
#include "coordinator/control/scheduler_thread.h"
#include "coordinator/report/json.h"
#include "eval/fit/fit.h"
#include "tests/unit/support.h"
#include "worker/client/channel.h"
#include "worker/client/worker.h"
#include "worker/play/batch_runner.h"
#include "worker/uai/uai_server.h"

namespace sumito {
namespace {

// A worker of two threads, wired straight to the scheduler.
class WiredWorker final : public WorkerLink, public std::enable_shared_from_this<WiredWorker> {
 public:
  explicit WiredWorker(ControlPlane& control)
      : thread_(*control.thread()), files_("", [&control](const std::string& sha256) {
          v1::FileRequest request;
          request.set_sha256(sha256);
          return CollectFile([&](auto take) -> absl::Status {
            SUMITO_ASSIGN_OR_RETURN(const Pieces<v1::FileChunk> pieces, control.Download(request));
            for (;;) {
              SUMITO_ASSIGN_OR_RETURN(const std::optional<v1::FileChunk> chunk, pieces());
              if (!chunk) return absl::OkStatus();
              SUMITO_RETURN_IF_ERROR(take(chunk->data()));
            }
          });
        }) {}

  void Start(const std::string& name) {
    v1::WorkerMessage first;
    *first.mutable_hello() = MakeHello({.name = name, .threads = 2});
    workload_.Connect();
    thread_.Call([&] {
      thread_.scheduler().OnOpened(shared_from_this());
      thread_.scheduler().OnMessage(shared_from_this(), first);
    });
    threads_.emplace_back([this] {
      for (; const Workload::Message message = workload_.NextMessage(); workload_.Sent()) {
        thread_.Post([link = shared_from_this(), message] {
          link->thread_.scheduler().OnMessage(link, *message);
        });
      }
    });
    for (int i = 0; i < 2; ++i) threads_.emplace_back([this] { Play(); });
  }

  void Drain() {
    workload_.Drain();
    threads_.front().join();
    workload_.Close();
    threads_.clear();
    thread_.Call([&] { thread_.scheduler().OnClosed(shared_from_this()); });
  }

  void ReadNext() override {}
  void Send(v1::CoordinatorMessage message) override { workload_.Receive(message); }
  void Close(const absl::Status& /*status*/) override { workload_.Disconnect(); }
  const std::string& token_name() const override { return token_name_; }

 private:
  void Play() {
    PlayerPool players(files_, {});
    while (const auto task = workload_.Take(std::chrono::minutes(5))) {
      const auto message = Workload::NewResult();
      RunBatchInto(task->batch, players, task->abort, workload_.draining(),
                   *message->mutable_result());
      workload_.Deliver(*task, message);
    }
  }

  SchedulerThread& thread_;
  std::string token_name_;
  Workload workload_{2};
  FileCache files_;
  std::vector<std::jthread> threads_;
};

TEST(Concurrency, ClientsAndWorkersShareOneScheduler) {
  const TempFolder folder;
  const DataDirectory directory(folder.path());
  Uploads uploads;
  Authorizer authorizer("owner", "local worker");
  std::unique_ptr<Database> database = *directory.OpenForWriting();
  ASSERT_TRUE(UpgradeStore(*database).ok());
  SchedulerThread scheduler(std::move(database), uploads, directory, "", {.audit_share = 0.3});
  ControlPlane control(directory, uploads, authorizer, &scheduler);
  std::vector<std::shared_ptr<WiredWorker>> workers;
  for (const char* name : {"a", "b", "c"})
    workers.emplace_back(std::make_shared<WiredWorker>(control))->Start(name);

  v1::SubmitRequest request;
  request.mutable_spec()->mutable_match()->set_games(60);
  request.mutable_spec()->mutable_conditions()->mutable_limit()->set_nodes(50);
  for (const char* name : {"default", "material"}) request.add_engines()->set_name(name);
  std::array<Json, 3> reports;
  InParallel(reports.size(), [&](size_t client) {
    v1::JobRequest job;
    job.set_id(control.Submit(request, *authorizer.Check("Bearer owner", Access::kSubmit))->id());
    job.set_wait_ms(20);
    if (client == 0) workers[0]->Drain();
    while (control.GetJob(job)->state() == v1::RUNNING)
      EXPECT_TRUE(control.ListJobs({}).ok() && control.ListWorkers({}).ok() &&
                  control.GetRatings({}).ok());
    reports[client] = ParseJson(control.GetJob(job)->report_json());
  });
  for (const auto& worker : std::span(workers).subspan(1)) worker->Drain();
  for (Json& report : reports) {
    EXPECT_EQ(report["games"], 60);
    EXPECT_EQ(report["digest"], reports[0]["digest"]);
  }
}

TEST(Concurrency, FitsShareTheirThreads) {
  const TempFolder folder;
  const Rules& rules = GameNamed("ataxx");
  std::vector<Sample> samples;
  for (const Position& position : RandomPositions(rules, 1500)) {
    Sample& sample = samples.emplace_back(Sample::Of(rules, position));
    sample.result = Count(sample.own) > Count(sample.other) ? 200 : 40;
  }
  v1::DataSource source;
  source.set_job(1);
  for (const v1::Model model : {v1::NNUE, v1::FEATURES}) {
    FitContext context = {.rules = &rules, .scratch_directory = folder.path()};
    context.settings.set_model(model);
    context.settings.set_threads(3);
    context.settings.set_epochs(1);
    context.settings.set_hidden_units(32);
    context.settings = *ResolveFitSettings(context.settings);
    EXPECT_LT(Fit(context, {&source, 1},
                  [&](uint64_t, const SampleSink& sink) { return sink(samples, 0); })
                  ->report.loss(),
              0.65);
  }
}

TEST(Concurrency, UaiAnswersWhileItSearches) {
  const auto load = [](const Rules& rules) {
    UaiServer::LoadedEngine loaded = {.weights = MaterialWeights(rules)};
    loaded.engine.mutable_built_in();
    return loaded;
  };
  std::string said;
  UaiServer server(*Variant::Of({}), load, SimdLevel::kScalar,
                   [&](std::string_view lines) { said += lines; });
  ASSERT_TRUE(server.Load().ok());
  for (const char* line : {"go infinite", "isready", "stop"}) server.Handle(line);
  EXPECT_LT(said.find("readyok"), said.find("bestmove"));
  EXPECT_THAT(said, testing::HasSubstr("bestmove"));
}

}  // namespace
}  // namespace sumito
