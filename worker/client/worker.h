// A worker: it dials the coordinator, holds one stream, and runs the tasks that it is given.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/process/mutex.h"
#include "sumito/v1/worker.pb.h"
#include "worker/build/engine_bench.h"
#include "worker/client/workload.h"
#include "worker/fit/fit_runner.h"
#include "worker/players/player_pool.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace sumito {

struct WorkerOptions {
  // Asked before each attempt to connect. Unavailable means "try again later".
  std::function<absl::StatusOr<v1::JoinFile>()> locate;
  std::string name;
  int threads = 1;
  std::string cache_directory;
  uint32_t cache_limit_mb = 10240;  // 0 is no limit.
  PlayerPolicy policy;
  // These three are as in Hello.
  uint64_t memory_mb = 0;
  uint32_t fit_threads = 0;
  bool fits_only = false;
  // Its directory, its cache and its download are filled in.
  FitRunnerOptions fits;
  // Lets a test play the part of a faulty worker.
  std::function<void(const v1::Batch&, v1::BatchResult&)> after_batch;
};

// What a worker of this build says first.
v1::Hello MakeHello(const WorkerOptions& options);

class Worker {
 public:
  explicit Worker(WorkerOptions options);

  // Reconnects for ever, with jittered backoff. Returns after Drain(), or when refused.
  absl::Status Run();

  // Delivers the games in hand, and leaves. May be called from any thread.
  void Drain() { workload_.Drain(); }

 private:
  void RunTasks();
  void RunTask(Workload::Task& task, PlayerPool& players, v1::BatchResult& result);
  absl::StatusOr<v1::Build> Build(const Workload::Task& task);
  // Returns when the stream ends. Sets `welcomed` if the coordinator answered.
  absl::Status HoldStream(const v1::JoinFile& join, bool& welcomed);
  absl::Status Download(const std::string& hash,
                        absl::FunctionRef<absl::Status(std::string_view)> take);
  absl::StatusOr<std::string> Fetch(const std::string& sha256);
  absl::StatusOr<std::string> Deposit(std::string_view bytes);
  // With the token for it.
  std::pair<std::shared_ptr<grpc::Channel>, std::string> CurrentChannel();

  const WorkerOptions options_;
  const v1::Hello hello_;
  Workload workload_;
  FileCache files_;
  BenchChecks benches_{files_, options_.policy};
  FitRunnerOptions fits_;
  Mutex mutex_;
  std::shared_ptr<grpc::Channel> channel_ ABSL_GUARDED_BY(mutex_);
  std::string token_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace sumito
