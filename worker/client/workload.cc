#include "worker/client/workload.h"

#include <google/protobuf/arena.h>

#include "eval/engines/engine_files.h"

namespace sumito {

std::shared_ptr<Workload::Task> Workload::Take(std::chrono::milliseconds patience) {
  MutexLock lock(mutex_);
  const auto ready = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return closed_ || (!waiting_.empty() && SlotsOf(*waiting_.front()) <= free_slots_);
  };
  if (!changed_.wait_for(lock, patience, ready) || closed_) return nullptr;
  std::shared_ptr<Task> task = std::move(waiting_.front());
  waiting_.pop_front();
  free_slots_ -= SlotsOf(*task);
  running_[task->batch.lease().id()] = task;
  if (task->batch.announce()) {
    // The batch may kill this process, so the word must be out before it starts.
    v1::WorkerMessage message;
    message.set_started(task->batch.lease().id());
    Send(std::move(message));
    changed_.notify_all();
    const auto flushed = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
      return !connected_ || (outbox_.empty() && !writing_);
    };
    changed_.wait_for(lock, std::chrono::seconds(5), flushed);
  }
  return task;
}

// On a link that is slower than the task, some checkpoints are left out.
void Workload::Report(const Task& task, double share, std::string_view checkpoint) {
  const MutexLock lock(mutex_);
  changed_.notify_all();
  if (outbox_.size() > threads_) return;
  for (size_t sent = 0; sent == 0 || sent < checkpoint.size(); sent += kFileChunkBytes) {
    v1::WorkerMessage message;
    v1::TaskProgress& progress = *message.mutable_progress();
    progress.set_lease(task.batch.lease().id());
    progress.set_share(share);
    progress.mutable_checkpoint()->assign(checkpoint.substr(sent, kFileChunkBytes));
    progress.set_checkpoint_offset(sent);
    progress.set_checkpoint_bytes(checkpoint.size());
    Send(std::move(message));
  }
}

std::shared_ptr<v1::WorkerMessage> Workload::NewResult() {
  google::protobuf::ArenaOptions options;
  options.max_block_size = 64 << 10;
  const auto arena = std::make_shared<google::protobuf::Arena>(options);
  return {arena, google::protobuf::Arena::CreateMessage<v1::WorkerMessage>(arena.get())};
}

void Workload::Deliver(const Task& task, Message result) {
  const MutexLock lock(mutex_);
  changed_.notify_all();
  running_.erase(task.batch.lease().id());
  free_slots_ += SlotsOf(task);
  if (task.abort) return;
  unacknowledged_[task.batch.lease().id()] = result;
  if (connected_) outbox_.push_back(std::move(result));
}

void Workload::Send(v1::WorkerMessage message) {
  if (connected_) outbox_.push_back(std::make_shared<v1::WorkerMessage>(std::move(message)));
}

void Workload::Connect() {
  const MutexLock lock(mutex_);
  changed_.notify_all();
  connected_ = true;
  if (draining_) {
    v1::WorkerMessage message;
    message.set_draining(true);
    Send(std::move(message));
  }
  for (const auto& [lease, message] : unacknowledged_) outbox_.push_back(message);
}

void Workload::Receive(v1::CoordinatorMessage& message) {
  const MutexLock lock(mutex_);
  changed_.notify_all();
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
  const MutexLock lock(mutex_);
  changed_.notify_all();
  connected_ = false;
  waiting_.clear();
  outbox_.clear();
  // The coordinator gives a build to someone at once, and a fit too, from its last checkpoint.
  for (const auto& [lease, task] : running_) {
    if (task->batch.has_fit() || task->batch.has_build()) task->abort = true;
  }
}

Workload::Message Workload::NextMessage() {
  MutexLock lock(mutex_);
  const std::chrono::milliseconds heartbeat = heartbeat_;
  const auto due = [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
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
  const MutexLock lock(mutex_);
  changed_.notify_all();
  writing_ = false;
}

void Workload::Drain() {
  const MutexLock lock(mutex_);
  changed_.notify_all();
  draining_ = true;
  for (const auto& [lease, task] : running_) {
    if (task->batch.has_build()) task->abort = true;
  }
  waiting_.clear();
  v1::WorkerMessage message;
  message.set_draining(true);
  Send(std::move(message));
}

void Workload::Close() {
  const MutexLock lock(mutex_);
  changed_.notify_all();
  closed_ = true;
  for (const auto& [lease, task] : running_) task->abort = true;
}

bool Workload::IsFinished() const {
  return closed_ || (draining_ && running_.empty() && unacknowledged_.empty() && outbox_.empty());
}

bool Workload::finished() const {
  const MutexLock lock(mutex_);
  return IsFinished();
}

void Workload::Rest(std::chrono::milliseconds duration) const {
  MutexLock lock(mutex_);
  changed_.wait_for(lock, duration,
                    [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return IsFinished(); });
}

}  // namespace sumito
