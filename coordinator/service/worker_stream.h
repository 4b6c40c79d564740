// One worker's stream, on gRPC's callback API so that it costs no thread.
#pragma once

#include <grpcpp/support/server_callback.h>

#include "coordinator/control/control_plane.h"

namespace sumito {

using WorkerReactor = grpc::ServerBidiReactor<v1::WorkerMessage, v1::CoordinatorMessage>;

// The reactor frees itself when gRPC is done with it.
WorkerReactor* OpenWorkerStream(grpc::CallbackServerContext& context, ControlPlane& control);

}  // namespace sumito
