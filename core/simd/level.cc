#include "core/simd/level.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/simd/features.h"
#include "core/text/strings.h"

namespace sumito {

std::string_view SimdName(SimdLevel level) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"scalar", "avx2", "avx512", "neon", "avx512bw"});
  return kNames[static_cast<size_t>(level)];
}

std::vector<SimdLevel> X86Levels(const std::function<bool(std::string_view)>& has) {
#define SUMITO_LISTED(name) name,
  std::vector<SimdLevel> levels = {SimdLevel::kScalar};
  if (std::ranges::all_of(std::array{SUMITO_AVX2_FEATURES(SUMITO_LISTED)}, has))
    levels.push_back(SimdLevel::kAvx2);
  if (std::ranges::all_of(std::array{SUMITO_AVX512BW_FEATURES(SUMITO_LISTED)}, has))
    levels.push_back(SimdLevel::kAvx512Bw);
  if (std::ranges::all_of(std::array{SUMITO_AVX512_FEATURES(SUMITO_LISTED)}, has))
    levels.push_back(SimdLevel::kAvx512);
  return levels;
#undef SUMITO_LISTED
}

// Highway can tell this too, but loading its shared library calibrates a timer, which every
// command would wait for.
std::vector<SimdLevel> SupportedSimdLevels() {
#if defined(__x86_64__)
#define SUMITO_IF_PRESENT(name) __builtin_cpu_supports(name) ? (name) : "",
  const auto present = std::to_array<std::string_view>({SUMITO_AVX512_FEATURES(SUMITO_IF_PRESENT)});
#undef SUMITO_IF_PRESENT
  return X86Levels([&](std::string_view name) { return std::ranges::count(present, name) > 0; });
#elif defined(__aarch64__)
  return {SimdLevel::kScalar, SimdLevel::kNeon};
#else
  return {SimdLevel::kScalar};
#endif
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
