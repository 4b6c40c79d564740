// Many simulated workers, each on a TCP connection of its own: swarm DATA_DIRECTORY COUNT SECONDS
// PACE. Each really plays its batches, and delivers one every PACE seconds. It stops by itself
// after SECONDS, and refuses a coordinator that is not on loopback.
#include <grpcpp/grpcpp.h>

#include <deque>
#include <thread>

#include "core/process/machine.h"
#include "core/process/mutex.h"
#include "core/random/random.h"
#include "eval/cluster/join_file.h"
#include "sumito/v1/services.grpc.pb.h"
#include "worker/client/channel.h"
#include "worker/client/worker.h"
#include "worker/play/batch_runner.h"

namespace sumito {
namespace {

using SwarmClock = std::chrono::steady_clock;

// One connection. gRPC's threads only move messages; the swarm's one thread does the rest.
class SimulatedStream final
    : public grpc::ClientBidiReactor<v1::WorkerMessage, v1::CoordinatorMessage> {
 public:
  SimulatedStream(const v1::JoinFile& join, const v1::Hello& hello)
      : stub_(v1::Cluster::NewStub(*OpenChannel(join))) {
    PresentToken(join.token(), context_);
    stub_->async()->Work(&context_, this);
    AddHold();  // Until Release(), so that writes may start from outside gRPC's callbacks.
    *outgoing_.mutable_hello() = hello;
    StartWrite(&outgoing_);
    StartRead(&incoming_);
    StartCall();
  }

  bool broken() const { return broken_; }
  bool done() const { return done_; }

  void Release() {
    if (!std::exchange(released_, true)) RemoveHold();
  }

  // Delivers the oldest batch, or else a heartbeat.
  void Step(PlayerPool& players) {
    if (writing_.exchange(true)) return;
    MutexLock lock(mutex_);
    const std::optional<v1::Batch> batch =
        batches_.empty() ? std::nullopt : std::optional(std::move(batches_.front()));
    if (batch) batches_.pop_front();
    lock.unlock();
    const std::atomic<bool> never = false;
    outgoing_.set_heartbeat(true);
    if (batch) *outgoing_.mutable_result() = RunBatch(*batch, players, never, never);
    if (batch) outgoing_.mutable_result()->set_seconds(pace_seconds);
    StartWrite(&outgoing_);
  }

  static inline double pace_seconds = 0;

 private:
  void OnReadDone(bool ok) override {
    if (!ok) {
      broken_ = true;
      return;
    }
    MutexLock lock(mutex_);
    for (v1::Batch& batch : *incoming_.mutable_batches()) batches_.push_back(std::move(batch));
    lock.unlock();
    StartRead(&incoming_);
  }

  void OnWriteDone(bool /*ok*/) override { writing_ = false; }
  void OnDone(const grpc::Status& /*status*/) override { done_ = true; }

  std::unique_ptr<v1::Cluster::Stub> stub_;
  grpc::ClientContext context_;
  v1::WorkerMessage outgoing_;
  v1::CoordinatorMessage incoming_;
  Mutex mutex_;
  std::deque<v1::Batch> batches_;
  std::atomic<bool> writing_ = true;
  std::atomic<bool> broken_ = false;
  std::atomic<bool> done_ = false;
  bool released_ = false;
};

int RunSwarm(const std::string& data, size_t count, double seconds, double pace) {
  AllowManyFiles();
  const absl::StatusOr<v1::JoinFile> join =
      ReadJoinFile(fmt::format("{}/{}", data, kOwnerJoinFile));
  if (!join.ok() || !Address::Parse(join->address())->IsLoopback()) return 2;
  const PlayerPolicy policy = {.level = SupportedSimdLevels().back()};
  FileCache files("",
                  [](const std::string&) { return Failure("simulated workers fetch nothing"); });
  PlayerPool players(files, policy);
  v1::Hello hello = MakeHello({.policy = policy});
  SimulatedStream::pace_seconds = pace;
  std::vector<std::unique_ptr<SimulatedStream>> streams(count);
  std::vector<double> due(count);
  Random random(1);
  const auto start = SwarmClock::now();
  const auto now = [&] { return std::chrono::duration<double>(SwarmClock::now() - start).count(); };
  for (; now() < seconds; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
    const double time = now();
    for (size_t i = 0; i < count; ++i) {
      std::unique_ptr<SimulatedStream>& stream = streams[i];
      if (stream != nullptr && stream->broken()) {
        stream->Release();
        // A worker's backoff, once it has failed a few times.
        if (stream->done())
          std::tie(stream, due[i]) = std::pair(nullptr, time + 1 + 3 * random.Uniform());
      } else if (time >= due[i] && stream == nullptr) {
        hello.set_name(fmt::format("simulated-{}", i));
        hello.set_instance(i);
        stream = std::make_unique<SimulatedStream>(*join, hello);
        due[i] = now() + pace * random.Uniform();
      } else if (time >= due[i]) {
        stream->Step(players);
        due[i] += pace;
      }
    }
  }
  std::_Exit(0);  // The streams are simply dropped, as when a machine goes away.
}

}  // namespace
}  // namespace sumito

int main(int argc, char** argv) {
  return argc != 5 ? 2
                   : sumito::RunSwarm(argv[1], std::stoi(argv[2]), std::stod(argv[3]),
                                      std::stod(argv[4]));
}
