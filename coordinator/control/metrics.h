// A coordinator's state in Prometheus's text format.
#pragma once

#include <string>

namespace sumito {

class SchedulerThread;

std::string FormatMetrics(SchedulerThread& scheduler);

}  // namespace sumito
