#include "core/simd/level.h"

#include <array>
#include <cstdlib>

#include "core/text/strings.h"

namespace sumito {

std::string_view SimdName(SimdLevel level) {
  constexpr std::array<std::string_view, 4> kNames = {"scalar", "avx2", "avx512", "neon"};
  return kNames[static_cast<size_t>(level)];
}

// Highway can tell this too, but loading its shared library calibrates a timer, which every
// command would wait for.
std::vector<SimdLevel> SupportedSimdLevels() {
  std::vector<SimdLevel> levels = {SimdLevel::kScalar};
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
      !__builtin_cpu_supports("fma")) {
    return levels;
  }
  levels.push_back(SimdLevel::kAvx2);
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bitalg") &&
      __builtin_cpu_supports("avx512vpopcntdq")) {
    levels.push_back(SimdLevel::kAvx512);
  }
#elif defined(__aarch64__)
  levels.push_back(SimdLevel::kNeon);
#endif
  return levels;
}

absl::StatusOr<SimdLevel> ChooseSimdLevel() {
  const std::vector<SimdLevel> levels = SupportedSimdLevels();
  const char* wanted = std::getenv("SUMITO_SIMD");
  if (wanted == nullptr || *wanted == '\0') return levels.back();
  std::vector<std::string> names;
  for (const SimdLevel level : levels) {
    if (EqualsIgnoreCase(SimdName(level), wanted)) return level;
    names.emplace_back(SimdName(level));
  }
  return BadInput("SUMITO_SIMD is {}, but this processor runs: {}", Quote(wanted),
                  Join(names, ", "));
}

}  // namespace sumito
