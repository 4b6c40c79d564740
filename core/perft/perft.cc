#include "core/perft/perft.h"

#include "core/games/game_types.h"
#include "core/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/perft/perft.cc"
#include "hwy/foreach_target.h"
// Only after foreach_target.h:
#include "core/games/perft-inl.h"

namespace sumito::HWY_NAMESPACE {
namespace {

uint64_t CountSequences(const Rules& rules, const Position& position, int depth) {
  return WithGame(rules, [&](auto game) { return PerftOf(game, position, depth); });
}

}  // namespace
}  // namespace sumito::HWY_NAMESPACE

#if HWY_ONCE
namespace sumito {

uint64_t Perft(const Rules& rules, const Position& position, int depth, SimdLevel level) {
  return depth == 0 ? 1 : SUMITO_AT_LEVEL(level, CountSequences)(rules, position, depth);
}

}  // namespace sumito
#endif
