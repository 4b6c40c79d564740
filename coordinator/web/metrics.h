// A coordinator's state in Prometheus's text format.
#pragma once

#include <string>

namespace sumito {

class Scheduler;

std::string FormatMetrics(Scheduler& scheduler);

}  // namespace sumito
