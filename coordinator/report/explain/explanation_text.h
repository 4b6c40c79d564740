// An explanation as people read it.
#pragma once

#include "coordinator/jobs/results/document.h"
#include "coordinator/jobs/results/explanation.pb.h"

namespace sumito {

Document DocumentOf(const v1::Explanation& explanation);

}  // namespace sumito
