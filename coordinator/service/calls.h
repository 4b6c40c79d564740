// What every gRPC handler needs.
#pragma once

#include <grpcpp/server_context.h>

#include <string_view>

#include "coordinator/control/control_plane.h"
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

// Whether a stream may go on: its caller is still there, and has `access`.
inline auto Allowing(const ControlPlane& control, const grpc::CallbackServerContext& context,
                     Access access) {
  return [&control, &context, access] {
    if (context.IsCancelled()) return absl::CancelledError("the caller has gone");
    return control.authorizer().Check(AuthorizationOf(context), access).status();
  };
}

// A unary call. `handle` is given the caller's token, if that has `access`.
template <typename Reply, typename Handler>
grpc::Status Answer(const ControlPlane& control, const grpc::ServerContext& context, Access access,
                    Reply& reply, Handler handle) {
  const absl::StatusOr<v1::Token> caller =
      control.authorizer().Check(AuthorizationOf(context), access);
  absl::StatusOr<Reply> result = caller.ok() ? handle(*caller) : caller.status();
  if (!result.ok()) return ToGrpc(result.status());
  reply = *std::move(result);
  return grpc::Status::OK;
}

}  // namespace sumito
