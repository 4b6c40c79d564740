// From a posted form to a job. A field has the name of the command's flag, with _ for -.
#pragma once

#include <string>
#include <vector>

#include "coordinator/control/control_plane.h"
#include "coordinator/web/api/parameters.h"

namespace sumito {

// The kinds of job that a form can start.
std::vector<std::string> FormKindNames();

// Its spec records the command that would do the same.
absl::StatusOr<v1::SubmitRequest> ReadJobForm(ControlPlane& control, const Parameters& form);

}  // namespace sumito
