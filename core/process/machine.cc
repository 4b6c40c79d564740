#include "core/process/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/files/files.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

std::string ReadSmallFile(const std::string& path) { return ReadBytes(path, 1 << 16).value_or(""); }

constexpr const char* kCgroupRoot = "/sys/fs/cgroup";

// A limit of 0 is none.
uint64_t LowerLimit(uint64_t a, uint64_t b) { return a == 0 || b == 0 ? a + b : std::min(a, b); }

using LimitReader = uint64_t (*)(const std::string& folder);

uint64_t CoreLimitIn(const std::string& folder) {
  const std::string text = ReadSmallFile(folder + "/cpu.max") +
                           ReadSmallFile(folder + "/cpu.cfs_quota_us") +
                           ReadSmallFile(folder + "/cpu.cfs_period_us");
  const std::vector<std::string_view> words = Words(text);
  if (words.size() != 2) return 0;
  const double quota = ParseNumber<double>(words[0]).value_or(0);
  const double period = ParseNumber<double>(words[1]).value_or(0);
  // Rounded down, because a throttled thread loses on time.
  return quota > 0 && period > 0 ? static_cast<uint64_t>(std::max(1.0, quota / period)) : 0;
}

uint64_t MemoryLimitIn(const std::string& folder) {
  const std::string text =
      ReadSmallFile(folder + "/memory.max") + ReadSmallFile(folder + "/memory.limit_in_bytes");
  return ParseNumber<uint64_t>(Trim(text)).value_or(0);
}

uint64_t LowestUpTo(const std::string& root, std::string group, LimitReader read) {
  for (uint64_t limit = 0;; group.resize(group.rfind('/'))) {
    limit = LowerLimit(limit, read(root + group));
    if (group.find('/') == std::string::npos) return limit;
  }
}

// Each line is "number:controllers:path", and the path may hold colons. Version 2 names no
// controller.
uint64_t LowestOfGroups(const std::string& root, std::string_view groups,
                        const std::string& controller, LimitReader read) {
  uint64_t limit = 0;
  for (const std::string_view line : Split(groups, '\n')) {
    const std::vector<std::string_view> fields = Split(line, ':');
    if (fields.size() < 3) continue;
    const std::string group(line.substr(fields[0].size() + fields[1].size() + 2));
    if (fields[1].empty()) limit = LowerLimit(limit, LowestUpTo(root, group, read));
    if (std::ranges::count(Split(fields[1], ','), controller) > 0)
      limit = LowerLimit(limit, LowestUpTo(fmt::format("{}/{}", root, controller), group, read));
  }
  return limit;
}

}  // namespace

int CgroupCores(const std::string& root, std::string group) {
  return static_cast<int>(LowestUpTo(root, std::move(group), CoreLimitIn));
}

int CoresOfCgroups(const std::string& root, std::string_view groups) {
  return static_cast<int>(LowestOfGroups(root, groups, "cpu", CoreLimitIn));
}

uint64_t MemoryOfCgroups(const std::string& root, std::string_view groups) {
  return LowestOfGroups(root, groups, "memory", MemoryLimitIn);
}

int UsableCores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  return static_cast<int>(LowerLimit(
      std::max(1, cores), CoresOfCgroups(kCgroupRoot, ReadSmallFile("/proc/self/cgroup"))));
}

uint64_t UsableMemoryBytes() {
  uint64_t bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) bytes = LowerLimit(bytes, limit.rlim_cur);
  }
  return LowerLimit(bytes, MemoryOfCgroups(kCgroupRoot, ReadSmallFile("/proc/self/cgroup")));
}

std::string HostName() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "localhost";
}

std::string ProcessName(int pid) { return fmt::format("{}-{}", HostName(), pid); }

void AllowManyFiles() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace sumito
