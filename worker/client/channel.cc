#include "worker/client/channel.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <openssl/pem.h>

#include "core/text/strings.h"
#include "eval/engines/engine_files.h"
#include "sumito/v1/services.grpc.pb.h"

namespace sumito {
namespace {

constexpr const char* kWrongCertificate =
    "the coordinator's certificate does not match the one in the join file";

bool IsCertificate(const std::string& pem) {
  const std::unique_ptr<BIO, int (*)(BIO*)> text(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  return std::unique_ptr<X509, void (*)(X509*)>(
             PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr), X509_free) != nullptr;
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::Channel>> OpenChannel(const v1::JoinFile& join) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // Pings find a coordinator that has vanished without closing the connection.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 30'000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 30'000);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  if (join.certificate().empty())
    return grpc::CreateCustomChannel(join.address(), grpc::InsecureChannelCredentials(), arguments);
  if (!IsCertificate(join.certificate())) return BadInput("the join file's certificate is damaged");
  if (!join.server_name().empty()) arguments.SetSslTargetNameOverride(join.server_name());
  return grpc::CreateCustomChannel(
      join.address(), grpc::SslCredentials({.pem_root_certs = join.certificate()}), arguments);
}

void PresentToken(const std::string& token, grpc::ClientContext& context) {
  context.AddMetadata("authorization", "Bearer " + token);
}

absl::Status FromGrpc(const grpc::Status& status) {
  // gRPC gives a failed handshake the same code as a refused connection; only the text differs. One
  // that was cut short, or answered by something that does not speak TLS, may work the next time.
  const std::string text = Lower(status.error_message());
  if (status.error_code() == grpc::UNAVAILABLE &&
      (text.find("certificate verify failed") != std::string::npos ||
       text.find("peer certificate") != std::string::npos)) {
    return absl::UnauthenticatedError(kWrongCertificate);
  }
  return {static_cast<absl::StatusCode>(status.error_code()), status.error_message()};
}

bool IsWrongCertificate(const absl::Status& status) {
  return status == absl::UnauthenticatedError(kWrongCertificate);
}

absl::Status DownloadInPieces(const std::shared_ptr<grpc::Channel>& channel,
                              const std::string& token, const std::string& hash,
                              absl::FunctionRef<absl::Status(std::string_view)> take) {
  grpc::ClientContext context;
  PresentToken(token, context);
  v1::FileRequest request;
  request.set_sha256(hash);
  const auto stream = v1::Cluster::NewStub(channel)->Download(&context, request);
  absl::Status status;
  for (v1::FileChunk chunk; status.ok() && stream->Read(&chunk);) status = take(chunk.data());
  if (!status.ok()) context.TryCancel();
  status.Update(FromGrpc(stream->Finish()));
  return status;
}

absl::StatusOr<std::string> UploadInPieces(
    const std::string& token, std::string_view bytes,
    absl::FunctionRef<std::unique_ptr<grpc::ClientWriter<v1::FileChunk>>(grpc::ClientContext*,
                                                                         v1::FileRequest*)>
        open) {
  grpc::ClientContext context;
  PresentToken(token, context);
  v1::FileRequest file;
  const auto stream = open(&context, &file);
  v1::FileChunk chunk;
  for (size_t sent = 0; sent < bytes.size(); sent += kFileChunkBytes) {
    chunk.mutable_data()->assign(bytes.substr(sent, kFileChunkBytes));
    if (!stream->Write(chunk)) break;
  }
  stream->WritesDone();
  SUMITO_RETURN_IF_ERROR(FromGrpc(stream->Finish()));
  return file.sha256();
}

absl::StatusOr<std::string> CollectFile(
    absl::FunctionRef<absl::Status(absl::FunctionRef<absl::Status(std::string_view)>)> download) {
  std::string bytes;
  SUMITO_RETURN_IF_ERROR(download([&](std::string_view piece) {
    return bytes.append(piece).size() <= kMaxFileBytes
               ? absl::OkStatus()
               : Failure("a file is at most {} MiB", kMaxFileBytes >> 20);
  }));
  return bytes;
}

}  // namespace sumito
