// Connecting to a coordinator, for workers and commands alike.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/support/sync_stream.h>

#include <memory>
#include <string>

#include "absl/functional/function_ref.h"
#include "core/status/status.h"
#include "sumito/v1/worker.pb.h"

namespace sumito {

// Each channel has a TCP connection of its own.
absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenChannel(const v1::JoinFile& join);

void PresentToken(const std::string& token, grpc::ClientContext& context);

// Keeps the code, except that a certificate that does not match becomes Unauthenticated.
absl::Status FromGrpc(const grpc::Status& status);
bool IsWrongCertificate(const absl::Status& status);

absl::Status DownloadInPieces(const std::shared_ptr<grpc::Channel>& channel,
                              const std::string& token, const std::string& hash,
                              absl::FunctionRef<absl::Status(std::string_view)> take);
// Sends a file through the call that `open` starts, and returns its hash.
absl::StatusOr<std::string> UploadInPieces(
    const std::string& token, std::string_view bytes,
    absl::FunctionRef<std::unique_ptr<grpc::ClientWriter<v1::FileChunk>>(grpc::ClientContext*,
                                                                         v1::FileRequest*)>
        open);
// The pieces that `download` passes on, joined, up to the limit on a stored file.
absl::StatusOr<std::string> CollectFile(
    absl::FunctionRef<absl::Status(absl::FunctionRef<absl::Status(std::string_view)>)> download);

}  // namespace sumito
