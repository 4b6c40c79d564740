// Self-play with no coordinator, network or store: bare_loop GAMES NODES SEED.
// Prints the games that it plays in a second, with the shipped Ataxx weights.
#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "core/games/games.h"
#include "core/random/random.h"
#include "eval/engines/searchers.h"

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const sumito::Rules& rules = *sumito::AllGames().front();
  const int games = std::stoi(argv[1]);
  const sumito::SearchLimits limits = {.nodes = std::strtoull(argv[2], nullptr, 10)};
  sumito::Random random(std::stoi(argv[3]));
  const auto searcher =
      MakeSearcher(*LoadWeights(ShippedWeights(rules), rules),
                   sumito::ChooseSimdLevel().value_or(sumito::SimdLevel::kScalar));
  const auto start = std::chrono::steady_clock::now();
  for (int game = 0; game < games; ++game) {
    sumito::GameState state(rules, rules.DefaultStart());
    searcher->NewGame(DefaultSearchOptions(rules), limits);
    // As many random plies as `selfplay --book random` starts with.
    for (uint32_t plies = 6 + random.Below(6); plies > 0 && !state.over(); --plies) {
      const sumito::MoveList moves = rules.LegalMoves(state.position());
      state.Play(moves[random.Below(moves.size())]);
    }
    while (!state.over()) state.Play(searcher->Search(state, limits, {}).move);
  }
  std::printf(
      "%.1f\n",
      games / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  return 0;
}
