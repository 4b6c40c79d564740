#include "coordinator/service/worker_stream.h"

#include <deque>
#include <optional>

#include "coordinator/control/scheduler_thread.h"
#include "coordinator/service/calls.h"
#include "core/process/mutex.h"

namespace sumito {
namespace {

// A worker that lets this many messages pile up unread is cut off.
constexpr size_t kMaxUnsent = 10'000;

class RefusedStream final : public WorkerReactor {
 public:
  explicit RefusedStream(const absl::Status& status) { Finish(ToGrpc(status)); }
  void OnDone() override { delete this; }
};

// gRPC allows one read and one write at a time, and nothing after Finish(). Reads and closing
// begin on the scheduler's thread alone; writes also continue from gRPC's.
class WorkerStream final : public WorkerReactor,
                           public WorkerLink,
                           public std::enable_shared_from_this<WorkerStream> {
 public:
  WorkerStream(grpc::CallbackServerContext& context, ControlPlane& control, std::string token_name)
      : context_(context),
        control_(control),
        thread_(*control.thread()),
        authorization_(AuthorizationOf(context)),
        token_name_(std::move(token_name)) {}

  void Start() {
    self_ = shared_from_this();
    thread_.Post([link = self_] { link->thread_.scheduler().OnOpened(link); });
  }

  void ReadNext() override {
    if (!closed_) StartRead(&incoming_);
  }

  void Send(v1::CoordinatorMessage message) override {
    if (closed_) return;
    MutexLock lock(mutex_);
    unsent_.push_back(std::move(message));
    const size_t count = unsent_.size();
    const v1::CoordinatorMessage* first = &unsent_.front();
    lock.unlock();
    if (count == 1) StartWrite(first);
    if (count == kMaxUnsent) context_.TryCancel();
  }

  void Close(const absl::Status& status) override {
    if (std::exchange(closed_, true)) return;
    // A write to a worker that has stopped reading would never end by itself.
    if (absl::IsDeadlineExceeded(status)) context_.TryCancel();
    MutexLock lock(mutex_);
    ending_ = ToGrpc(status);
    const bool idle = unsent_.empty();
    lock.unlock();
    if (idle) Finish(ToGrpc(status));
  }

  const std::string& token_name() const override { return token_name_; }

 private:
  void OnReadDone(bool ok) override {
    if (!ok) return OnCancel();
    thread_.Post([link = shared_from_this()] {
      // The token may have been revoked between opening the stream and saying hello.
      if (link->incoming_.has_hello()) {
        const absl::Status allowed =
            link->control_.authorizer().Check(link->authorization_, Access::kWork).status();
        if (!allowed.ok()) return link->Close(allowed);
      }
      link->thread_.scheduler().OnMessage(link, std::move(link->incoming_));
    });
  }

  void OnWriteDone(bool /*ok*/) override {
    MutexLock lock(mutex_);
    unsent_.pop_front();
    const std::optional<grpc::Status> ending = ending_;
    const v1::CoordinatorMessage* next = unsent_.empty() ? nullptr : &unsent_.front();
    lock.unlock();
    if (ending) {
      Finish(*ending);
    } else if (next != nullptr) {
      StartWrite(next);
    }
  }

  void OnCancel() override {
    thread_.Post([link = shared_from_this()] { link->thread_.scheduler().OnClosed(link); });
  }

  void OnDone() override { const std::shared_ptr<WorkerStream> last = std::move(self_); }

  grpc::CallbackServerContext& context_;  // Valid until Finish().
  ControlPlane& control_;
  SchedulerThread& thread_;
  const std::string authorization_;
  const std::string token_name_;
  std::shared_ptr<WorkerStream> self_;  // gRPC's share.
  v1::WorkerMessage incoming_;
  bool closed_ = false;
  Mutex mutex_;
  std::deque<v1::CoordinatorMessage> unsent_
      ABSL_GUARDED_BY(mutex_);  // The first is being written.
  std::optional<grpc::Status> ending_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

WorkerReactor* OpenWorkerStream(grpc::CallbackServerContext& context, ControlPlane& control) {
  const absl::StatusOr<v1::Token> token =
      control.authorizer().Check(AuthorizationOf(context), Access::kWork);
  if (!token.ok()) return new RefusedStream(token.status());
  if (control.thread() == nullptr)
    return new RefusedStream(absl::UnavailableError("no coordinator is running"));
  const auto stream = std::make_shared<WorkerStream>(context, control, token->name());
  stream->Start();
  return stream.get();
}

}  // namespace sumito
