// The calls of the Store service that add and remove engines.
#pragma once

#include "coordinator/control/control_plane.h"
#include "sumito/v1/store_service.pb.h"

namespace sumito {

absl::StatusOr<v1::NamedEngine> ImportEngine(ControlPlane& control, v1::NamedEngine named,
                                             const v1::Token& caller);
absl::StatusOr<v1::NamedEngine> RemoveEngine(ControlPlane& control, const v1::EngineName& request);

}  // namespace sumito
