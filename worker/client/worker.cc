#include "worker/client/worker.h"

#include <spdlog/spdlog.h>

#include <thread>

#include "core/random/random.h"
#include "eval/engines/bench.h"
#include "eval/storage/digest.h"
#include "sumito/v1/services.grpc.pb.h"
#include "worker/client/channel.h"
#include "worker/play/batch_runner.h"

namespace sumito {
namespace {

bool IsRefusal(const absl::Status& status) {
  return absl::IsFailedPrecondition(status) || absl::IsPermissionDenied(status) ||
         absl::IsUnauthenticated(status) || absl::IsInvalidArgument(status);
}

}  // namespace

v1::Hello MakeHello(const std::string& name, int threads, const PlayerPolicy& policy) {
  v1::Hello hello;
  hello.set_protocol(v1::PROTOCOL_1);
  hello.set_search_revision(kSearchRevision);
  hello.set_signature(QuickSignature(policy.level));
  hello.set_name(name);
  hello.set_instance(UniqueNumber());
  hello.set_threads(threads);
  hello.set_simd(std::string(SimdName(policy.level)));
  hello.set_allow_external(policy.allow_external);
  return hello;
}

Worker::Worker(WorkerOptions options)
    : options_(std::move(options)),
      hello_(MakeHello(options_.name, options_.threads, options_.policy)),
      files_(options_.cache_directory,
             [this](const std::string& sha256) { return Download(sha256); }) {}

absl::Status Worker::Run() {
  std::vector<std::jthread> players(options_.threads);
  for (std::jthread& thread : players) thread = std::jthread([this] { PlayBatches(); });
  Random random(hello_.instance());
  int failures_while_draining = 0;
  absl::Status status;
  for (int failures = 0; !workload_.finished() && !IsRefusal(status); ++failures) {
    const absl::StatusOr<v1::JoinFile> join = options_.locate();
    bool welcomed = false;
    status = join.ok() ? HoldStream(*join, welcomed) : join.status();
    if (workload_.finished() || IsRefusal(status)) break;
    if (welcomed) failures = 0;
    // A worker that was told to leave does not wait for ever; what it holds will be played again.
    if (workload_.draining() && ++failures_while_draining > 3) break;
    if (failures == 0) spdlog::info("waiting for the coordinator: {}", MessageOf(status));
    const int ceiling_ms = std::min(100 << std::min(failures, 10), 4000);
    workload_.Rest(std::chrono::milliseconds(ceiling_ms / 4 + random.Below(ceiling_ms * 3 / 4)));
  }
  workload_.Close();
  return IsRefusal(status) ? Within("cannot join the coordinator", status) : absl::OkStatus();
}

void Worker::PlayBatches() {
  PlayerPool players(files_, options_.policy);
  while (!workload_.finished()) {
    const std::shared_ptr<Workload::Task> task = workload_.Take(std::chrono::seconds(3));
    if (task == nullptr) {
      players.Clear();  // An idle worker holds no engine's memory.
      continue;
    }
    v1::BatchResult result = RunBatch(task->batch, players, task->abort, workload_.draining());
    if (options_.after_batch) options_.after_batch(task->batch, result);
    workload_.Deliver(*task, std::move(result));
  }
}

absl::Status Worker::HoldStream(const v1::JoinFile& join, bool& welcomed) {
  SUMITO_ASSIGN_OR_RETURN(const std::shared_ptr<grpc::Channel> channel, OpenChannel(join));
  {
    const std::scoped_lock lock(mutex_);
    channel_ = channel;
    token_ = join.token();
  }
  grpc::ClientContext context;
  PresentToken(join.token(), context);
  const auto stream = v1::Cluster::NewStub(channel)->Work(&context);
  v1::WorkerMessage first;
  *first.mutable_hello() = hello_;
  workload_.Connect();
  std::thread reader([&] {
    for (v1::CoordinatorMessage message; stream->Read(&message);) {
      if (!std::exchange(welcomed, true))
        spdlog::info("joined {} as {} with {} threads", join.address(), options_.name,
                     options_.threads);
      workload_.Receive(message);
    }
    workload_.Disconnect();
  });
  for (bool open = stream->Write(first); open;) {
    const Workload::Message message = workload_.NextMessage();
    open = message != nullptr && stream->Write(*message);
    workload_.Sent();
  }
  if (workload_.finished()) context.TryCancel();
  reader.join();
  return FromGrpc(stream->Finish());
}

absl::StatusOr<std::string> Worker::Download(const std::string& sha256) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<grpc::Channel> channel = channel_;
  const std::string token = token_;
  lock.unlock();
  absl::StatusOr<std::string> bytes = DownloadFile(channel, token, sha256);
  if (bytes.ok() || absl::IsNotFound(bytes.status())) return bytes;
  workload_.Rest(std::chrono::milliseconds(200));
  return absl::UnavailableError(bytes.status().message());
}

}  // namespace sumito
