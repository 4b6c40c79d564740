// A whole coordinator: its store, its scheduler and its servers.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "coordinator/scheduling/scheduler_options.h"
#include "core/status/status.h"
#include "sumito/v1/worker.pb.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace sumito {

struct CoordinatorOptions {
  enum class Kind : uint8_t {
    // Answers questions about the store. It takes no lock, and only its own process can reach it.
    kReader,
    // Can also change the store, but runs no job.
    kEditor,
    // Runs the jobs that are submitted to it.
    kTemporary,
    // Also resumes every interrupted job, and keeps its address from one start to the next.
    kStanding,
  };

  Kind kind = Kind::kStanding;
  std::string data_directory;
  // Empty is loopback: at the last port if that is free, or else at any.
  std::string listen;
  // Empty is any port on loopback, and "off" is no web server.
  std::string http;
  // TLS is always on away from loopback. Without files, the data directory's own certificate is
  // used.
  bool tls = false;
  std::string certificate_path;
  std::string key_path;
  SchedulerOptions scheduling;
  // Where to tell of each job that ends, and the file with the key that signs those messages. Empty
  // is no webhook, and a key made for the data directory.
  std::string webhook;
  std::string webhook_secret_path;
  // The sumito binary, for local workers.
  std::string program = "/proc/self/exe";
};

class Coordinator {
 public:
  // Unavailable if another process holds the data directory.
  static absl::StatusOr<std::unique_ptr<Coordinator>> Start(const CoordinatorOptions& options);
  // Unfinished jobs are left to be resumed.
  ~Coordinator();

  // With the owner's token.
  const v1::JoinFile& join() const;
  std::shared_ptr<grpc::Channel> InProcessChannel() const;

  // Fails once the data directory has been removed or replaced. Nothing more can then be kept.
  absl::Status CheckDirectory() const;

  void StartLocalWorkers(int count);

  // Waits a moment for the last job to end. If none is running, takes no more and returns true.
  bool CloseIfIdle();

 private:
  struct Parts;

  explicit Coordinator(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace sumito
