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
#include "coordinator/running/live_job.h"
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
  // The name of the token that opened it; empty for the owner's.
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
  Clock::time_point first_seen;
  Clock::time_point last_seen;
};

struct WorkerSession {
  std::shared_ptr<WorkerLink> link;
  v1::Hello hello;
  WorkerRecord* record = nullptr;
  bool local = false;  // One of the coordinator's own processes.
  bool draining = false;
  Clock::time_point last_heard;
  std::vector<uint64_t> leases;                 // Oldest first.
  std::map<uint64_t, double> seconds_per_unit;  // By job.
  std::set<uint64_t> audited_jobs;
  v1::CoordinatorMessage outbox;

  const std::string& name() const { return record->status.name(); }
  size_t threads() const { return hello.threads(); }
};

// For the scheduler's thread alone.
class Roster {
 public:
  using Sessions = absl::flat_hash_map<const WorkerLink*, std::unique_ptr<WorkerSession>>;

  explicit Roster(const std::map<std::string, std::string>& quarantined);

  // An error is the reason for refusing the worker.
  absl::StatusOr<WorkerSession*> Admit(const std::shared_ptr<WorkerLink>& link,
                                       const v1::Hello& hello);
  void Remove(const WorkerSession& session);
  WorkerSession* Find(const WorkerLink* link);

  const Sessions& sessions() const { return sessions_; }
  // The threads of all connected workers.
  size_t slots() const { return slots_; }
  bool IsConnected(uint64_t instance) const { return instances_.contains(instance); }

  // To add to. Everything is sent together, by Flush().
  v1::CoordinatorMessage& Outbox(WorkerSession& session);
  void Flush();

  // An empty reason readmits the worker.
  void SetQuarantine(const std::string& name, const std::string& reason);
  bool IsQuarantined(const std::string& name) const;
  size_t CountQuarantined() const;

  static void CountBatch(WorkerSession& session, uint64_t games, uint64_t forfeits, double seconds);
  v1::WorkerList List() const;
  // Keeps the list short in a cluster whose machines come and go.
  void ForgetDeparted();

 private:
  absl::Status CheckHello(const v1::Hello& hello);

  Sessions sessions_;
  std::map<std::string, WorkerRecord> records_;
  std::multiset<uint64_t> instances_;
  std::set<const WorkerLink*> unflushed_;
  size_t slots_ = 0;
  std::optional<uint64_t> signature_;
};

}  // namespace sumito
