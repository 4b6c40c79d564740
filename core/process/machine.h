// Facts about the machine that this process runs on.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sumito {

// The cores that the affinity mask and the cgroup's CPU quota allow; at least 1.
int UsableCores();

// The cores that the quotas from `group` up to `root` allow, or 0 if there is none. Reads the files
// of both cgroup versions.
int CgroupCores(const std::string& root, std::string group);

// The same for every group in `groups`, which is text in the form of /proc/self/cgroup.
int CoresOfCgroups(const std::string& root, std::string_view groups);

// The bytes that the machine's memory, the cgroup's limit and this process's own limits allow. What
// is already in use is not taken off.
uint64_t UsableMemoryBytes();

// The lowest limit on memory of `groups` and those above them, or 0 if there is none.
uint64_t MemoryOfCgroups(const std::string& root, std::string_view groups);

std::string HostName();
// The host and the process id: a worker's name unless it is given another.
std::string ProcessName(int pid);

// Raises the limit on open files as far as it goes. Each worker's connection is one.
void AllowManyFiles();

}  // namespace sumito
