// What a worker has to do and has to deliver. It outlasts any one connection.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>

#include "core/process/mutex.h"
#include "sumito/v1/worker.pb.h"

namespace sumito {

// Thread-safe: shared by the threads that play, the one that reads the stream and the one that
// writes it.
class Workload {
 public:
  struct Task {
    v1::Batch batch;
    std::atomic<bool> abort = false;
  };
  using Message = std::shared_ptr<const v1::WorkerMessage>;

  explicit Workload(uint32_t threads) : threads_(threads), free_slots_(threads) {}

  // For the threads that run tasks. These start in order, each once it has the slots that it takes.
  // Take() gives null if nothing could start in time, or after Close().
  std::shared_ptr<Task> Take(std::chrono::milliseconds patience);
  // `checkpoint` may be empty.
  void Report(const Task& task, double share, std::string_view checkpoint);
  // A message for a result. Its thousands of small parts are made, and freed, all together.
  static std::shared_ptr<v1::WorkerMessage> NewResult();
  void Deliver(const Task& task, Message result);
  const std::atomic<bool>& draining() const { return draining_; }

  // For the connection. Every result that was not acknowledged is sent again on a new one.
  void Connect();
  void Receive(v1::CoordinatorMessage& message);
  // Batches that have not started are dropped: the coordinator will reissue them.
  void Disconnect();
  // A heartbeat if nothing else is due in time. Null once disconnected or finished.
  Message NextMessage();
  // Called after each message is written.
  void Sent();

  // Plays nothing new, and finishes once all is delivered.
  void Drain();
  // Abandons everything.
  void Close();
  bool finished() const;
  // Sleeps, unless the worker finishes first.
  void Rest(std::chrono::milliseconds duration) const;

 private:
  uint32_t SlotsOf(const Task& task) const { return std::clamp(task.batch.slots(), 1U, threads_); }
  bool IsFinished() const ABSL_SHARED_LOCKS_REQUIRED(mutex_);
  void Send(v1::WorkerMessage message) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  const uint32_t threads_;
  mutable Mutex mutex_;
  uint32_t free_slots_ ABSL_GUARDED_BY(mutex_);
  // Told as soon as the lock is taken for a change. Those who wait look once it is released.
  mutable std::condition_variable changed_;
  std::deque<std::shared_ptr<Task>> waiting_ ABSL_GUARDED_BY(mutex_);
  std::map<uint64_t, std::shared_ptr<Task>> running_ ABSL_GUARDED_BY(mutex_);
  std::map<uint64_t, Message> unacknowledged_ ABSL_GUARDED_BY(mutex_);
  std::deque<Message> outbox_ ABSL_GUARDED_BY(mutex_);
  std::chrono::milliseconds heartbeat_ ABSL_GUARDED_BY(mutex_) = std::chrono::seconds(1);
  bool connected_ ABSL_GUARDED_BY(mutex_) = false;
  bool writing_ ABSL_GUARDED_BY(mutex_) = false;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  std::atomic<bool> draining_ = false;
};

}  // namespace sumito
