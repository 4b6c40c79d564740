// A worker that really computes its tasks, and takes virtual time over them.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>

#include "tests/simulation/world.h"

namespace sumito {

// It keeps to the protocol as worker/client does. A message that is lost breaks its connection
// sooner or later, as on a real stream.
class SimulatedWorker {
 public:
  SimulatedWorker(World& world, const std::string& name, std::string folder, WorkerTraits traits);

  // It connects again after a moment, and delivers what it has finished.
  void CutConnection();
  // Nothing gets through for this long, and neither end is told.
  void Freeze(double seconds);
  void Kill();

  const std::string& name() const { return hello_.name(); }
  const WorkerTraits& traits() const { return traits_; }
  bool is_alive() const { return alive_; }
  bool is_connected() const;
  uint64_t tasks_started() const { return tasks_started_; }
  // The most tasks that it has run at once.
  size_t max_running() const { return max_running_; }
  // How many of its fits went on from another attempt's checkpoint.
  uint64_t fits_resumed() const { return fits_resumed_; }

 private:
  class Connection;
  using ConnectionPtr = std::shared_ptr<Connection>;

  struct Running {
    v1::Batch batch;
    double since = 0;
  };
  struct Unacknowledged {
    v1::WorkerMessage message;
    double sent = 0;
  };

  void Connect();
  void Heartbeat(const ConnectionPtr& connection);
  // Runs `arrive` when a message that is sent now would: late, twice or never, with bad luck.
  void Carry(const ConnectionPtr& connection, const std::function<void()>& arrive);
  void Send(const v1::WorkerMessage& message);
  void Receive(const v1::CoordinatorMessage& message);
  void CheckStored(uint64_t lease);
  void StartTasks();
  void Start(v1::Batch batch);
  // Returns the task that was running, if it still was.
  std::optional<Running> Stop(uint64_t lease);
  v1::BatchResult Play(const v1::Batch& batch);
  v1::BatchResult Fit(const v1::Batch& batch);

  World& world_;
  std::string folder_;
  WorkerTraits traits_;
  v1::Hello hello_;
  bool alive_ = true;
  double frozen_until_ = 0;
  ConnectionPtr connection_;
  uint32_t free_slots_;
  std::deque<v1::Batch> waiting_;
  std::map<uint64_t, Running> running_;
  std::map<uint64_t, Unacknowledged> unacknowledged_;
  uint64_t tasks_started_ = 0;
  size_t max_running_ = 0;
  uint64_t fits_resumed_ = 0;
};

}  // namespace sumito
