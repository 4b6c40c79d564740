// A worker: it dials the coordinator, holds one stream, and plays what it is given.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "sumito/v1/worker.pb.h"
#include "worker/client/workload.h"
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
  PlayerPolicy policy;
  // Lets a test play the part of a faulty worker.
  std::function<void(const v1::Batch&, v1::BatchResult&)> after_batch;
};

// What a worker of this build says first.
v1::Hello MakeHello(const std::string& name, int threads, const PlayerPolicy& policy);

class Worker {
 public:
  explicit Worker(WorkerOptions options);

  // Reconnects for ever, with jittered backoff. Returns after Drain(), or when refused.
  absl::Status Run();

  // Delivers the games in hand, and leaves. May be called from any thread.
  void Drain() { workload_.Drain(); }

 private:
  void PlayBatches();
  // Returns when the stream ends. Sets `welcomed` if the coordinator answered.
  absl::Status HoldStream(const v1::JoinFile& join, bool& welcomed);
  absl::StatusOr<std::string> Download(const std::string& sha256);

  const WorkerOptions options_;
  const v1::Hello hello_;
  Workload workload_;
  FileCache files_;
  std::mutex mutex_;
  std::shared_ptr<grpc::Channel> channel_ ABSL_GUARDED_BY(mutex_);
  std::string token_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace sumito
