#include "worker/client/worker.h"

#include <spdlog/spdlog.h>

#include <thread>

#include "core/random/random.h"
#include "core/text/strings.h"
#include "eval/engines/bench.h"
#include "eval/storage/digest.h"
#include "sumito/v1/services.grpc.pb.h"
#include "worker/build/builder.h"
#include "worker/client/channel.h"
#include "worker/play/batch_runner.h"

namespace sumito {
namespace {

bool IsRefusal(const absl::Status& status) {
  return absl::IsFailedPrecondition(status) || absl::IsPermissionDenied(status) ||
         absl::IsUnauthenticated(status) || absl::IsInvalidArgument(status);
}

// With no units. A lost connection says nothing about the task, which simply goes back.
v1::BatchResult ResultWithout(const v1::Batch& task, const absl::Status& status) {
  v1::BatchResult result;
  *result.mutable_lease() = task.lease();
  if (!absl::IsUnavailable(status)) result.set_error(ToUtf8(MessageOf(status)));
  result.set_bad_input(absl::IsInvalidArgument(status));
  return result;
}

}  // namespace

v1::Hello MakeHello(const WorkerOptions& options) {
  v1::Hello hello;
  hello.set_protocol(v1::PROTOCOL_1);
  hello.set_search_revision(kSearchRevision);
  hello.set_signature(QuickSignature(options.policy.level));
  hello.set_name(options.name);
  hello.set_instance(UniqueNumber());
  hello.set_threads(options.threads);
  hello.set_simd(std::string(SimdName(options.policy.level)));
  hello.set_allow_external(options.policy.allow_external);
  for (const v1::Ability ability : {v1::SLOTS, v1::FITS, v1::EXTENDED_PLAY, v1::RANKED_LINES})
    hello.add_abilities(ability);
  hello.add_abilities(v1::SANDBOX);
  hello.set_platform(MachinePlatform());
  hello.set_machine(MachineKind());
  for (std::string& tool : BuildToolsOf(*options.policy.sandbox)) hello.add_tools(std::move(tool));
  hello.set_memory_mb(options.memory_mb);
  hello.set_fit_threads(options.fit_threads);
  hello.set_fits_only(options.fits_only);
  return hello;
}

Worker::Worker(WorkerOptions options)
    : options_(std::move(options)),
      hello_(MakeHello(options_)),
      workload_(options_.threads),
      files_(options_.cache_directory, std::bind_front(&Worker::Fetch, this),
             uint64_t{options_.cache_limit_mb} << 20),
      fits_(options_.fits) {
  fits_.directory = options_.cache_directory + "/fits";
  fits_.cache = files_.space();
  fits_.download = std::bind_front(&Worker::Download, this);
}

absl::Status Worker::Run() {
  std::vector<std::jthread> players(options_.threads);
  for (std::jthread& thread : players) thread = std::jthread([this] { RunTasks(); });
  Random random(hello_.instance());
  int failures_while_draining = 0;
  bool has_joined = false;
  absl::Status status;
  for (int failures = 0; !workload_.finished() && !IsRefusal(status); ++failures) {
    const absl::StatusOr<v1::JoinFile> join = options_.locate();
    bool welcomed = false;
    status = join.ok() ? HoldStream(*join, welcomed) : join.status();
    has_joined = has_joined || welcomed;
    // The join file has worked, so something else is answering in the coordinator's place for now.
    if (has_joined && IsWrongCertificate(status)) {
      spdlog::warn("{}; trying again", MessageOf(status));
      status = absl::UnavailableError(status.message());
    }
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

void Worker::RunTasks() {
  PlayerPool players(files_, options_.policy);
  for (bool trimmed = false; !workload_.finished();) {
    const std::shared_ptr<Workload::Task> task = workload_.Take(std::chrono::seconds(3));
    if (task == nullptr) {
      players.Clear();  // An idle worker holds no engine's memory.
      // What was in use may have taken the cache past its limit.
      if (!std::exchange(trimmed, true)) files_.space().Trim();
      continue;
    }
    trimmed = false;
    std::shared_ptr<v1::WorkerMessage> message = Workload::NewResult();
    v1::BatchResult& result = *message->mutable_result();
    RunTask(*task, players, result);
    result.set_slots(task->batch.slots());
    if (options_.after_batch) options_.after_batch(task->batch, result);
    workload_.Deliver(*task, std::move(message));
  }
}

// A fit does not hold up a worker that is draining, since another can go on from its checkpoint.
void Worker::RunTask(Workload::Task& task, PlayerPool& players, v1::BatchResult& result) {
  if (task.batch.has_build()) {
    absl::StatusOr<v1::Build> build = Build(task);
    result = ResultWithout(task.batch, build.status());
    if (build.ok()) *result.mutable_build() = *std::move(build);
  } else if (task.batch.has_fit()) {
    players.Clear();
    result = RunFit(
        task.batch, fits_, [&] { return task.abort || workload_.draining(); },
        [&](double share, std::string_view checkpoint) {
          workload_.Report(task, share, checkpoint);
        });
  } else if (const absl::Status checked = benches_.CheckAndScale(task.batch, task.abort);
             checked.ok()) {
    RunBatchInto(task.batch, players, task.abort, workload_.draining(), result);
  } else {
    result = ResultWithout(task.batch, checked);
  }
}

absl::StatusOr<v1::Build> Worker::Build(const Workload::Task& task) {
  if (!options_.policy.allow_external)
    return Failure("this worker builds engines only with --allow-external");
  const Builder builder = {*options_.policy.sandbox, options_.cache_directory + "/builds",
                           std::bind_front(&Worker::Fetch, this),
                           std::bind_front(&Worker::Deposit, this)};
  return builder.Run(task.batch.build(), std::max(1U, task.batch.slots()), task.abort);
}

absl::Status Worker::HoldStream(const v1::JoinFile& join, bool& welcomed) {
  SUMITO_ASSIGN_OR_RETURN(const std::shared_ptr<grpc::Channel> channel, OpenChannel(join));
  {
    const MutexLock lock(mutex_);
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

std::pair<std::shared_ptr<grpc::Channel>, std::string> Worker::CurrentChannel() {
  const MutexLock lock(mutex_);
  return {channel_, token_};
}

absl::StatusOr<std::string> Worker::Fetch(const std::string& sha256) {
  return CollectFile([&](auto take) { return Download(sha256, take); });
}

absl::StatusOr<std::string> Worker::Deposit(std::string_view bytes) {
  const auto [channel, token] = CurrentChannel();
  v1::Cluster::Stub stub(channel);
  absl::StatusOr<std::string> sha256 =
      UploadInPieces(token, bytes, std::bind_front(&v1::Cluster::Stub::Deposit, &stub));
  return sha256.ok() ? sha256 : absl::UnavailableError(sha256.status().message());
}

absl::Status Worker::Download(const std::string& hash,
                              absl::FunctionRef<absl::Status(std::string_view)> take) {
  const auto [channel, token] = CurrentChannel();
  absl::Status status = DownloadInPieces(channel, token, hash, take);
  if (status.ok() || absl::IsNotFound(status)) return status;
  workload_.Rest(std::chrono::milliseconds(200));
  return absl::UnavailableError(status.message());
}

}  // namespace sumito
