// A job's page as one file that needs no server.
#pragma once

#include <string>

#include "sumito/v1/job.pb.h"

namespace sumito {

std::string JobAsHtml(const v1::JobStatus& job);

}  // namespace sumito
