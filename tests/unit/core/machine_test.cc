#include "core/process/machine.h"

#include "core/simd/features.h"
#include "tests/unit/support.h"

namespace sumito {
namespace {

TEST(Cgroups, LimitsHoldWhateverThePathContains) {
  const TempFolder root;
  root.Write("system.slice/pod:cri-containerd:1f/cpu.max", "200000 100000\n");
  root.Write("system.slice/pod:cri-containerd:1f/memory.max", "max\n");
  root.Write("system.slice/memory.max", "4096\n");
  root.Write("cpu/a:b/cpu.cfs_quota_us", "300000\n");
  root.Write("cpu/a:b/cpu.cfs_period_us", "100000\n");
  root.Write("memory/a:b/memory.limit_in_bytes", "8192\n");
  const std::string version2 = "0::/system.slice/pod:cri-containerd:1f\n";
  const std::string version1 = "5:cpuset:/c\n4:cpu,cpuacct:/a:b\n3:memory:/a:b\n";
  EXPECT_EQ(CoresOfCgroups(root.path(), version2), 2);
  EXPECT_EQ(CoresOfCgroups(root.path(), version1), 3);
  EXPECT_EQ(CoresOfCgroups(root.path(), "0::/\n"), 0);
  EXPECT_EQ(MemoryOfCgroups(root.path(), version2), 4096);
  EXPECT_EQ(MemoryOfCgroups(root.path(), version1), 8192);
  EXPECT_EQ(MemoryOfCgroups(root.path(), "0::/\n"), 0);
}

TEST(SimdLevels, NeedEveryFeatureThatTheirKernelsMayUse) {
  const auto best_without = [](std::string_view missing) {
    return X86Levels([&](std::string_view feature) { return feature != missing; }).back();
  };
  EXPECT_EQ(best_without("avxvnni"), SimdLevel::kAvx512);
  for (const char* feature : {"avx512vbmi", "avx512vnni", "avx512vpopcntdq", "vaes", "vpclmulqdq"})
    EXPECT_EQ(best_without(feature), SimdLevel::kAvx512Bw) << feature;
  for (const char* feature : {"avx512f", "avx512cd", "avx512vl", "avx512dq", "avx512bw"})
    EXPECT_EQ(best_without(feature), SimdLevel::kAvx2) << feature;
  for (const char* feature : {"avx2", "bmi", "bmi2", "fma", "f16c", "popcnt", "pclmul"})
    EXPECT_EQ(best_without(feature), SimdLevel::kScalar) << feature;
}

}  // namespace
}  // namespace sumito
