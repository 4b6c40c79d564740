// Which instruction set the kernels use. Every level gives identical results.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "core/status/status.h"

namespace sumito {

// kAvx512Bw is the AVX-512 of Skylake and Cascade Lake, and lies between kAvx2 and kAvx512.
enum class SimdLevel : uint8_t { kScalar, kAvx2, kAvx512, kNeon, kAvx512Bw };

std::string_view SimdName(SimdLevel level);

// What this processor can run, slowest first.
std::vector<SimdLevel> SupportedSimdLevels();

// The level that SUMITO_SIMD names, or else the fastest.
absl::StatusOr<SimdLevel> ChooseSimdLevel();

}  // namespace sumito
