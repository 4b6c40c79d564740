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

int LowerLimit(int a, int b) { return a == 0 || b == 0 ? a + b : std::min(a, b); }

}  // namespace

int CgroupCores(const std::string& root, std::string group) {
  int cores = 0;
  while (true) {
    const std::string folder = root + group;
    const std::string text = ReadSmallFile(folder + "/cpu.max") +
                             ReadSmallFile(folder + "/cpu.cfs_quota_us") +
                             ReadSmallFile(folder + "/cpu.cfs_period_us");
    if (const std::vector<std::string_view> words = Words(text); words.size() == 2) {
      const double quota = ParseNumber<double>(words[0]).value_or(0);
      const double period = ParseNumber<double>(words[1]).value_or(0);
      // Rounded down, because a throttled thread loses on time.
      if (quota > 0 && period > 0)
        cores = LowerLimit(cores, std::max(1, static_cast<int>(quota / period)));
    }
    const size_t slash = group.rfind('/');
    if (slash == std::string::npos) return cores;
    group.resize(slash);
  }
}

int UsableCores() {
  cpu_set_t allowed;
  int cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                  ? CPU_COUNT(&allowed)
                  : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  const std::string groups = ReadSmallFile("/proc/self/cgroup");
  for (const std::string_view line : Split(groups, '\n')) {
    const std::vector<std::string_view> fields = Split(line, ':');
    if (fields.size() != 3) continue;
    if (fields[1].empty())
      cores = LowerLimit(cores, CgroupCores("/sys/fs/cgroup", std::string(fields[2])));
    if (std::ranges::count(Split(fields[1], ','), "cpu") > 0) {
      cores = LowerLimit(cores, CgroupCores("/sys/fs/cgroup/cpu", std::string(fields[2])));
    }
  }
  return std::max(1, cores);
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
