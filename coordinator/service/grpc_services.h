// The gRPC face of a ControlPlane.
#pragma once

#include <memory>
#include <vector>

#include "coordinator/control/control_plane.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace sumito {

// Control, Cluster and reflection. Each call is checked with the authorizer.
std::vector<std::unique_ptr<grpc::Service>> MakeServices(ControlPlane& control);

}  // namespace sumito
