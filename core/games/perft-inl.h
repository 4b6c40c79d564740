// Every game's PerftOf(). Compiled once for each SIMD level, so it has no guard.
#include "core/games/abalone/perft-inl.h"
#include "core/games/cloning/perft-inl.h"
