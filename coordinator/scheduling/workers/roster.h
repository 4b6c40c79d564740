// The workers that are connected, and what is known of those that were.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "coordinator/scheduling/environment.h"
#include "sumito/v1/control.pb.h"
#include "sumito/v1/worker.pb.h"

namespace sumito {

// The coordinator's end of one worker's stream. Only the scheduler's thread calls it.
class WorkerLink {
 public:
  virtual ~WorkerLink() = default;

  // Asks for the next message. Each stream has one in hand at a time, which bounds the queue.
  virtual void ReadNext() = 0;
  virtual void Send(v1::CoordinatorMessage message) = 0;
  // Later calls do nothing.
  virtual void Close(const absl::Status& status) = 0;
  // The name of the token that opened it; empty for those in the data directory.
  virtual const std::string& token_name() const = 0;
};

// By name, so it outlasts a connection.
struct WorkerRecord {
  v1::WorkerStatus status;
  int connections = 0;
  // Sums that fade with a half-life of some seconds, and when they last did.
  double recent_games = 0;
  double recent_seconds = 0;
  double busy_seconds = 0;
  Instant first_seen;
  Instant last_seen;
};

struct WorkerSession {
  uint64_t number = 0;  // In order of joining.
  std::shared_ptr<WorkerLink> link;
  v1::Hello hello;
  WorkerRecord* record = nullptr;
  bool local = false;  // One of the coordinator's own processes.
  bool draining = false;
  Instant last_heard;
  std::vector<uint64_t> leases;  // Oldest first.
  // The threads that its batches take, running or waiting, and those that fits and builds do.
  uint32_t leased_slots = 0;
  uint32_t long_task_slots = 0;
  v1::CoordinatorMessage outbox;

  const std::string& name() const { return record->status.name(); }
  uint32_t threads() const { return hello.threads(); }
};

// As in Hello, which a worker of the first release leaves empty.
inline std::string_view PlatformOf(const v1::Hello& hello) {
  return hello.platform().empty() ? std::string_view("linux-x86_64") : hello.platform();
}

class Roster {
 public:
  using Sessions = absl::flat_hash_map<const WorkerLink*, std::unique_ptr<WorkerSession>>;
  using Workers = std::map<uint64_t, WorkerSession*>;  // By number.

  Roster(Environment& environment, const std::map<std::string, std::string>& quarantined);

  // An error is the reason for refusing the worker.
  absl::StatusOr<WorkerSession*> Admit(const std::shared_ptr<WorkerLink>& link,
                                       const v1::Hello& hello);
  void Remove(const WorkerSession& session);
  WorkerSession* Find(const WorkerLink* link);

  const Sessions& sessions() const { return sessions_; }
  // The threads of all connected workers.
  size_t slots() const { return slots_; }
  bool IsConnected(uint64_t instance) const { return instances_.contains(instance); }

  // Rises whenever a worker joins, starts to drain or leaves.
  uint64_t version() const { return version_; }

  // It wants no more tasks.
  void Drain(WorkerSession& session);
  // After its leases have changed.
  void NoteLoad(WorkerSession& session);
  // Workers with a thread that has nothing to do, and those that could only take a batch to have
  // ready.
  const Workers& idle() const { return idle_; }
  const Workers& without_spare_batch() const { return without_spare_batch_; }
  size_t idle_slots() const;
  // Whether a worker has joined or ended a lease since this was last asked.
  bool TakeFreed() { return std::exchange(freed_, false); }

  // To add to. Everything is sent together, by Flush().
  v1::CoordinatorMessage& Outbox(WorkerSession& session);
  void Flush();

  // An empty reason readmits the worker.
  void SetQuarantine(const std::string& name, const std::string& reason);
  bool IsQuarantined(const std::string& name) const;
  size_t CountQuarantined() const;

  void CountResult(WorkerSession& session, const v1::BatchResult& result);
  v1::WorkerList List() const;
  // Keeps the list short in a cluster whose machines come and go.
  void ForgetDeparted();

 private:
  absl::Status CheckHello(const v1::Hello& hello) const;

  Environment& environment_;
  Sessions sessions_;
  Workers idle_;
  Workers without_spare_batch_;
  bool freed_ = false;
  uint64_t version_ = 1;
  std::map<std::string, WorkerRecord> records_;
  std::multiset<uint64_t> instances_;
  Workers unflushed_;
  size_t slots_ = 0;
};

}  // namespace sumito
