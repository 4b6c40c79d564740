// gRPC server reflection, for callers with a viewer's token.
#pragma once

#include <grpcpp/impl/service_type.h>

#include <memory>

#include "coordinator/control/authorizer.h"

namespace sumito {

std::unique_ptr<grpc::Service> MakeReflectionService(const Authorizer& authorizer);

}  // namespace sumito
