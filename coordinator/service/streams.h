// Uploads and downloads that hold no thread while they wait for the caller.
#pragma once

#include <grpcpp/support/server_callback.h>

#include <functional>
#include <string>
#include <utility>

#include "coordinator/control/control_plane.h"
#include "coordinator/control/thread_pool.h"
#include "coordinator/service/calls.h"
#include "eval/engines/engine_files.h"

namespace sumito {

// Whether the caller's token still allows the call. It is asked before every message.
using StillAllowed = std::function<absl::Status()>;

// The pieces are made on `pool`, which must outlive the server. It deletes itself.
template <typename Message>
class PieceWriter final : public grpc::ServerWriteReactor<Message> {
 public:
  PieceWriter(ThreadPool& pool, StillAllowed allowed,
              std::function<absl::StatusOr<Pieces<Message>>()> open)
      : pool_(pool), allowed_(std::move(allowed)), open_(std::move(open)) {
    PostNext();
  }

  void OnWriteDone(bool ok) override {
    ok ? PostNext() : this->Finish({grpc::CANCELLED, "the caller has gone"});
  }
  void OnDone() override { delete this; }

 private:
  void PostNext() {
    pool_.Post([this] {
      absl::StatusOr<std::optional<Message>> next = Next();
      if (!next.ok() || !*next) return this->Finish(ToGrpc(next.status()));
      message_ = **std::move(next);
      this->StartWrite(&message_);
    });
  }

  absl::StatusOr<std::optional<Message>> Next() {
    SUMITO_RETURN_IF_ERROR(allowed_());
    if (!pieces_) {
      SUMITO_ASSIGN_OR_RETURN(pieces_, open_());
    }
    return pieces_();
  }

  ThreadPool& pool_;
  StillAllowed allowed_;
  std::function<absl::StatusOr<Pieces<Message>>()> open_;
  Pieces<Message> pieces_;
  Message message_;
};

// It deletes itself.
class UploadReader final : public grpc::ServerReadReactor<v1::FileChunk> {
 public:
  UploadReader(ThreadPool& pool, StillAllowed allowed, Uploads& uploads, v1::FileRequest& reply)
      : pool_(pool), allowed_(std::move(allowed)), uploads_(uploads), reply_(reply) {
    OnReadDone(true);
  }

  void OnReadDone(bool ok) override {
    if (const absl::Status status = allowed_(); !status.ok()) return Finish(ToGrpc(status));
    if (!ok) return pool_.Post([this] { Finish(ToGrpc(Keep())); });
    if (bytes_.append(chunk_.data()).size() > kMaxFileBytes)
      return Finish(ToGrpc(BadInput("a file is at most {} MiB", kMaxFileBytes >> 20)));
    StartRead(&chunk_);
  }
  void OnDone() override { delete this; }

 private:
  absl::Status Keep() {
    SUMITO_ASSIGN_OR_RETURN(*reply_.mutable_sha256(), uploads_.Add(std::move(bytes_)));
    return absl::OkStatus();
  }

  ThreadPool& pool_;
  StillAllowed allowed_;
  Uploads& uploads_;
  v1::FileRequest& reply_;
  v1::FileChunk chunk_;
  std::string bytes_;
};

}  // namespace sumito
