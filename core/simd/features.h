// The x86 features of each SIMD level. The kernels are compiled for exactly these, and a level is
// chosen only on a processor that has them all.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "core/simd/level.h"

// Each calls X with the compiler's name for each feature.
// clang-format off
#define SUMITO_AVX2_FEATURES(X) \
  X("ssse3") X("sse4.1") X("sse4.2") X("popcnt") X("pclmul") X("aes") X("avx") X("avx2") X("bmi") \
  X("bmi2") X("fma") X("f16c")
// Those of Skylake's Xeons.
#define SUMITO_AVX512BW_FEATURES(X) \
  SUMITO_AVX2_FEATURES(X) X("avx512f") X("avx512cd") X("avx512vl") X("avx512dq") X("avx512bw")
// Those of Ice Lake and Zen 4.
#define SUMITO_AVX512_FEATURES(X) \
  SUMITO_AVX512BW_FEATURES(X) X("avx512vbmi") X("avx512vbmi2") X("avx512vnni") X("avx512bitalg") \
  X("avx512vpopcntdq") X("vpclmulqdq") X("vaes") X("gfni")
// clang-format on

namespace sumito {

// The levels of an x86 processor with the features that `has` accepts, slowest first.
std::vector<SimdLevel> X86Levels(const std::function<bool(std::string_view)>& has);

}  // namespace sumito
