// Counting move sequences, to check and to time the rules.
#pragma once

#include <cstdint>

#include "core/rules/rules.h"
#include "core/simd/level.h"

namespace sumito {

inline constexpr int kMaxPerftDepth = 64;

// The number of move sequences of exactly `depth` plies. Uses one thread, no hashing and no
// symmetry.
uint64_t Perft(const Rules& rules, const Position& position, int depth, SimdLevel level);

}  // namespace sumito
