#include "eval/engines/bench.h"

#include <chrono>

#include "core/games/games.h"
#include "core/random/random.h"
#include "eval/engines/searchers.h"

namespace sumito {
namespace {

// Half the moves are greedy and half are random, so that the pieces meet.
GameState BenchPosition(const Rules& rules, int index) {
  Random random(index);
  const std::span<const Layout> layouts = rules.info().layouts;
  const size_t layout = rules.info().openings.all_layouts ? index % layouts.size() : 0;
  GameState state(rules, *rules.ParsePosition(layouts[layout].fen));
  for (int ply = 0; ply < 4 + index * 7 % 90; ++ply) {
    const MoveList moves = rules.LegalMoves(state.position());
    GameState next = state;
    next.Play(random.Below(2) == 0 ? rules.GreedyMove(state.position())
                                   : moves[random.Below(moves.size())]);
    if (next.over()) break;
    state = next;
  }
  return state;
}

}  // namespace

BenchResult RunBench(const SharedWeights& weights, SimdLevel level, int depth, int positions) {
  return RunBench(weights, DefaultSearchOptions(*weights->rules), level, depth, positions);
}

BenchResult RunBench(const SharedWeights& weights, const SearchOptions& options, SimdLevel level,
                     int depth, int positions) {
  const std::unique_ptr<Searcher> searcher = MakeSearcher(weights, level);
  const SearchLimits limits = {.depth = depth};
  BenchResult total;
  for (int i = 0; i < positions; ++i) {
    const GameState state = BenchPosition(*weights->rules, i);
    searcher->NewGame(options, limits);
    const auto start = std::chrono::steady_clock::now();
    const SearchResult result = searcher->Search(state, limits, {});
    total.seconds +=
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    total.nodes += result.nodes;
    total.choices = Mix(total.choices, Mix(result.move, result.score));
  }
  return total;
}

uint64_t SearchSignature(SimdLevel level) {
  uint64_t nodes = 0;
  for (const Rules* rules : AllGames())
    nodes += RunBench(MaterialWeights(*rules), level, /*depth=*/8, /*positions=*/12).nodes;
  return nodes;
}

uint64_t QuickSignature(SimdLevel level) {
  uint64_t signature = 0;
  for (const Rules* rules : AllGames()) {
    const BenchResult result =
        RunBench(MaterialWeights(*rules), level, /*depth=*/4, /*positions=*/2);
    signature = Mix(signature, result.choices + result.nodes);
  }
  return signature;
}

uint64_t MeasureNodesPerSecond(SimdLevel level) {
  const BenchResult result =
      RunBench(MaterialWeights(*AllGames().front()), level, /*depth=*/9, /*positions=*/24);
  return static_cast<uint64_t>(static_cast<double>(result.nodes) / result.seconds);
}

}  // namespace sumito
