// Self-play with no coordinator, network or store: bare_loop GAMES NODES SEED.
// After each game with the shipped Ataxx weights, it prints how many positions it has searched.
#include <cstdint>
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
  uint64_t positions = 0;
  for (int game = 0; game < games; ++game) {
    sumito::GameState state(rules, rules.DefaultStart());
    searcher->NewGame(TunedSearchOptions(rules), limits);
    // As many random plies as `selfplay --book random` starts with.
    for (uint32_t plies = 6 + random.Below(6); plies > 0 && !state.over(); --plies) {
      const sumito::MoveList moves = rules.LegalMoves(state.position());
      state.Play(moves[random.Below(moves.size())]);
    }
    while (!state.over()) {
      const sumito::Move move = searcher->Search(state, limits, {}).move;
      positions += move != sumito::kPass ? 1 : 0;  // As `selfplay` counts them.
      state.Play(move);
    }
    fmt::print("{}\n", positions);
    std::fflush(stdout);
  }
  return 0;
}
