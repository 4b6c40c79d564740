// What every gRPC handler needs.
#pragma once

#include <grpcpp/server_context.h>

#include <string_view>

#include "core/status/status.h"
#include "core/text/strings.h"

namespace sumito {

inline grpc::Status ToGrpc(const absl::Status& status) {
  // The message travels in a header, which has a small limit of its own.
  return {static_cast<grpc::StatusCode>(status.code()), ToUtf8(MessageOf(status).substr(0, 2000))};
}

inline std::string_view AuthorizationOf(const grpc::ServerContextBase& context) {
  const auto found = context.client_metadata().find("authorization");
  return found == context.client_metadata().end()
             ? std::string_view()
             : std::string_view(found->second.data(), found->second.size());
}

}  // namespace sumito
