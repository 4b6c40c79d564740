// The gRPC face of store_service.proto.
#pragma once

#include <memory>

#include "coordinator/control/control_plane.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace sumito {

std::unique_ptr<grpc::Service> MakeStoreService(ControlPlane& control);

}  // namespace sumito
