// What the workers are doing now.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace sumito {

class SchedulerThread;

struct LeasedTask {
  uint64_t job = 0;
  // The job's kind, or "audit" for stored units that are being played again.
  std::string kind;
  uint64_t first_unit = 0;
  uint64_t units = 0;
  uint32_t threads = 0;
  uint32_t attempt = 0;
  double seconds = 0;  // Since it was issued.
};

struct LeasedTasks {
  // Oldest first.
  std::map<std::string, std::vector<LeasedTask>> by_worker;
  // How many each of the users' jobs has out, with its steps', on all workers.
  std::map<uint64_t, uint64_t> by_job;
};

// Only the tasks of `workers` are listed.
LeasedTasks ListTasks(SchedulerThread& thread, const std::set<std::string>& workers);

}  // namespace sumito
