// A finished fit, as its job reports it.
#pragma once

#include "sumito/v1/job.pb.h"
#include "sumito/v1/store.pb.h"

namespace sumito {

// Fills in the headline, report, warnings and product.
void DescribeFit(const v1::FitOutput& output, v1::JobStatus& status);

}  // namespace sumito
