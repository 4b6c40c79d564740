// The gRPC face of the calls in study_calls.h.
#pragma once

#include <memory>

#include "coordinator/control/control_plane.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace sumito {

std::unique_ptr<grpc::Service> MakeStudyService(ControlPlane& control);

}  // namespace sumito
