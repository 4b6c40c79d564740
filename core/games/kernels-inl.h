// Every game's ScoreMoves(). Compiled once for each SIMD level, so it has no guard.
#include "core/games/abalone/kernels-inl.h"
#include "core/games/cloning/kernels-inl.h"
