// Prints figures that every processor and SIMD level must agree on. It needs only core and eval.
#include "core/games/games.h"
#include "core/perft/perft.h"
#include "eval/engines/bench.h"

int main() {
  const absl::StatusOr<sumito::SimdLevel> level = sumito::ChooseSimdLevel();
  if (!level.ok()) {
    fmt::print(stderr, "{}\n", sumito::MessageOf(level.status()));
    return 2;
  }
  fmt::print("signature {}\n", SearchSignature(*level));
  for (const sumito::Rules* rules : sumito::AllGames()) {
    const sumito::BenchResult shipped =
        RunBench(*LoadWeights(ShippedWeights(*rules), *rules), TunedSearchOptions(*rules), *level,
                 /*depth=*/7, /*positions=*/12);
    fmt::print("{}: perft {}, shipped weights {} {:x}\n", rules->name(),
               Perft(*rules, rules->DefaultStart(), /*depth=*/4, *level), shipped.nodes,
               shipped.choices);
  }
  return 0;
}
