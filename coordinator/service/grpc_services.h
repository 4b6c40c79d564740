// The gRPC face of a Desk and its Scheduler.
#pragma once

#include <memory>
#include <vector>

#include "coordinator/service/desk.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace sumito {

// Control, Cluster and reflection. Each call is checked with the desk's gatekeeper.
std::vector<std::unique_ptr<grpc::Service>> MakeServices(Desk& desk);

}  // namespace sumito
