// What a worker has to do and has to deliver. It outlasts any one connection.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "absl/base/thread_annotations.h"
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

  // For the threads that play. Take() gives null if nothing came in time, or after Close().
  std::shared_ptr<Task> Take(std::chrono::milliseconds patience);
  void Deliver(const Task& task, v1::BatchResult result);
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
  // Those who wait look again once the lock is released.
  std::unique_lock<std::mutex> LockToChange();
  bool IsFinished() const ABSL_SHARED_LOCKS_REQUIRED(mutex_);
  void Send(v1::WorkerMessage message) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  mutable std::mutex mutex_;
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
