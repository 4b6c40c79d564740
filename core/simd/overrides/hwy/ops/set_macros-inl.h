// Wraps Highway's header of this name, to compile each level for the features that Sumito checks.
// Highway's own list varies between releases: 1.0.3 lets AVX-512 code use AVX-VNNI, which Ice Lake
// and Zen 4 lack. Included once for each level, so it has no guard.
#pragma GCC system_header

#include_next "hwy/ops/set_macros-inl.h"

// Only after Highway's:
#include "core/simd/features.h"

#define SUMITO_NEXT_FEATURE(name) "," name

#if HWY_TARGET == HWY_AVX2
#undef HWY_TARGET_STR
#define HWY_TARGET_STR "sse2" SUMITO_AVX2_FEATURES(SUMITO_NEXT_FEATURE)
#elif HWY_TARGET == HWY_AVX3
#undef HWY_TARGET_STR
#define HWY_TARGET_STR "sse2" SUMITO_AVX512BW_FEATURES(SUMITO_NEXT_FEATURE)
#elif HWY_TARGET == HWY_AVX3_DL
#undef HWY_TARGET_STR
#define HWY_TARGET_STR "sse2" SUMITO_AVX512_FEATURES(SUMITO_NEXT_FEATURE)
#endif
