#include "worker/client/workload.h"

namespace sumito {

std::unique_lock<std::mutex> Workload::LockToChange() {
  std::unique_lock lock(mutex_);
  changed_.notify_all();
  return lock;
}

std::shared_ptr<Workload::Task> Workload::Take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  const auto ready = [this] { return closed_ || !waiting_.empty(); };
  if (!changed_.wait_for(lock, patience, ready) || closed_) return nullptr;
  std::shared_ptr<Task> task = std::move(waiting_.front());
  waiting_.pop_front();
  running_[task->batch.lease().id()] = task;
  if (task->batch.announce()) {
    // The batch may kill this process, so the word must be out before it starts.
    v1::WorkerMessage message;
    message.set_started(task->batch.lease().id());
    Send(std::move(message));
    changed_.notify_all();
    const auto flushed = [this] { return !connected_ || (outbox_.empty() && !writing_); };
    changed_.wait_for(lock, std::chrono::seconds(5), flushed);
  }
  return task;
}

void Workload::Deliver(const Task& task, v1::BatchResult result) {
  auto message = std::make_shared<v1::WorkerMessage>();
  *message->mutable_result() = std::move(result);
  const auto lock = LockToChange();
  running_.erase(task.batch.lease().id());
  if (task.abort) return;
  unacknowledged_[task.batch.lease().id()] = message;
  if (connected_) outbox_.push_back(std::move(message));
}

void Workload::Send(v1::WorkerMessage message) {
  if (connected_) outbox_.push_back(std::make_shared<v1::WorkerMessage>(std::move(message)));
}

void Workload::Connect() {
  const auto lock = LockToChange();
  connected_ = true;
  if (draining_) {
    v1::WorkerMessage message;
    message.set_draining(true);
    Send(std::move(message));
  }
  for (const auto& [lease, message] : unacknowledged_) outbox_.push_back(message);
}

void Workload::Receive(v1::CoordinatorMessage& message) {
  const auto lock = LockToChange();
  if (message.heartbeat_ms() > 0) heartbeat_ = std::chrono::milliseconds(message.heartbeat_ms());
  for (v1::Batch& batch : *message.mutable_batches()) {
    if (!draining_) waiting_.emplace_back(std::make_shared<Task>())->batch = std::move(batch);
  }
  for (const uint64_t lease : message.acknowledged()) unacknowledged_.erase(lease);
  for (const uint64_t lease : message.revoked()) {
    std::erase_if(waiting_, [&](const auto& task) { return task->batch.lease().id() == lease; });
    if (const auto task = running_.find(lease); task != running_.end()) task->second->abort = true;
  }
}

void Workload::Disconnect() {
  const auto lock = LockToChange();
  connected_ = false;
  waiting_.clear();
  outbox_.clear();
}

Workload::Message Workload::NextMessage() {
  std::unique_lock lock(mutex_);
  const std::chrono::milliseconds heartbeat = heartbeat_;
  const auto due = [&] {
    return !connected_ || !outbox_.empty() || IsFinished() || heartbeat_ != heartbeat;
  };
  changed_.wait_for(lock, heartbeat, due);
  if (!connected_ || IsFinished()) return nullptr;
  if (outbox_.empty()) {
    v1::WorkerMessage message;
    message.set_heartbeat(true);
    Send(std::move(message));
  }
  Message message = std::move(outbox_.front());
  outbox_.pop_front();
  writing_ = true;
  return message;
}

void Workload::Sent() {
  const auto lock = LockToChange();
  writing_ = false;
}

void Workload::Drain() {
  const auto lock = LockToChange();
  draining_ = true;
  waiting_.clear();
  v1::WorkerMessage message;
  message.set_draining(true);
  Send(std::move(message));
}

void Workload::Close() {
  const auto lock = LockToChange();
  closed_ = true;
  for (const auto& [lease, task] : running_) task->abort = true;
}

bool Workload::IsFinished() const {
  return closed_ || (draining_ && running_.empty() && unacknowledged_.empty() && outbox_.empty());
}

bool Workload::finished() const {
  const std::scoped_lock lock(mutex_);
  return IsFinished();
}

void Workload::Rest(std::chrono::milliseconds duration) const {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, duration, [this] { return IsFinished(); });
}

}  // namespace sumito
