// Facts about the machine that this process runs on.
#pragma once

#include <string>

namespace sumito {

// The cores that the affinity mask and the cgroup's CPU quota allow; at least 1.
int UsableCores();

// The cores that the quotas from `group` up to `root` allow, or 0 if there is none. Reads the files
// of both cgroup versions.
int CgroupCores(const std::string& root, std::string group);

std::string HostName();
// The host and the process id: a worker's name unless it is given another.
std::string ProcessName(int pid);

// Raises the limit on open files as far as it goes. Each worker's connection is one.
void AllowManyFiles();

}  // namespace sumito
