// Compiling code once for each SIMD level, and choosing among the copies.
//
// A source file that includes hwy/foreach_target.h is compiled once for each level, with the
// "-inl.h" headers that it includes, each time into another namespace and for another instruction
// set. Ordinary headers are compiled for the baseline, and take on the level where they are
// inlined.
#pragma once

#include "core/simd/level.h"
#include "hwy/detect_targets.h"

// The copy of `function` for `level`, where kAvx512Bw has none of its own and runs AVX2's.
#if defined(__x86_64__)
#define SUMITO_AT_MAIN_LEVEL(level, function)                                              \
  ((level) == SimdLevel::kAvx512                                    ? &N_AVX3_DL::function \
   : (level) == SimdLevel::kAvx2 || (level) == SimdLevel::kAvx512Bw ? &N_AVX2::function    \
                                                                    : &N_SCALAR::function)
#elif defined(__aarch64__)
#define SUMITO_AT_MAIN_LEVEL(level, function) \
  ((level) == SimdLevel::kNeon ? &N_NEON::function : &N_SCALAR::function)
#else
#define SUMITO_AT_MAIN_LEVEL(level, function) (static_cast<void>(level), &N_SCALAR::function)
#endif

// The copy of `function` for `level`.
#if HWY_TARGETS & HWY_AVX3
#define SUMITO_AT_LEVEL(level, function) \
  ((level) == SimdLevel::kAvx512Bw ? &N_AVX3::function : SUMITO_AT_MAIN_LEVEL(level, function))
#else
#define SUMITO_AT_LEVEL(level, function) SUMITO_AT_MAIN_LEVEL(level, function)
#endif
