// `race` against a gauntlet: race_benchmark PLAYERS SEEDS.
// A choice is wrong if it is more than the margin, 10 Elo, below the best.
#include <cstdio>
#include <cstdlib>
#include <string>

#include "tests/simulated/field.h"

namespace sumito {
namespace {

constexpr double kMargin = 10;

// Everybody plays `units` against an opponent as strong as the best, and the top score is chosen.
// Scores are drawn from their normal approximation.
double GauntletErrors(std::string_view kind, uint32_t players, double units) {
  constexpr int kTrials = 20'000;
  Random random(1);
  int errors = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    const std::vector<double> elo = MakeField(kind, players, kMargin, random);
    std::pair<double, double> chosen = {-1e9, 0};
    // 236 Elo is the deviation of one of PlayPair's pairs.
    for (const double truth : elo)
      chosen = std::max(chosen, {truth + 236 / std::sqrt(units) * DrawNormal(random), truth});
    errors += chosen.second < std::ranges::max(elo) - kMargin ? 1 : 0;
  }
  return static_cast<double>(errors) / kTrials;
}

// The fewest games with which a gauntlet errs at most this often.
double GauntletGames(std::string_view kind, uint32_t players, double errors) {
  double few = 10;
  double many = 1e5;
  while (many > 1.02 * few) {
    const double units = std::sqrt(few * many);
    (GauntletErrors(kind, players, units) > errors ? few : many) = units;
  }
  return 2 * players * many;
}

void Compare(std::string_view kind, uint32_t players, int seeds) {
  double games = 0;
  int errors = 0;
  int alone = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    Random random(seed);
    const std::vector<double> elo = MakeField(kind, players, kMargin, random);
    const Race race = RunRace({.players = players, .margin = kMargin, .lag = 64}, elo, random);
    games += 2.0 * static_cast<double>(race.folded()) / seeds;
    errors += elo[race.leader()] < std::ranges::max(elo) - kMargin ? 1 : 0;
    alone += std::ranges::count(race.standings(), 0, &Race::Standing::dropped_at) == 1 ? 1 : 0;
  }
  std::printf("%-7s %9.0f %5d/%d %6d", std::string(kind).c_str(), games, errors, seeds, alone);
  if (kind != "equal") {
    // One error more than were seen, so that a perfect record does not ask for an endless gauntlet.
    std::printf(" %16.0f %21.0f", GauntletGames(kind, players, (errors + 1.0) / seeds),
                GauntletGames("close", players, 0.05));
  }
  std::puts("");
}

}  // namespace
}  // namespace sumito

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::puts("field       games  errors  alone  gauntlet as right  gauntlet sure of 95%");
  for (const char* kind : {"spread", "ladder", "close", "equal"})
    sumito::Compare(kind, std::stoi(argv[1]), std::stoi(argv[2]));
  return 0;
}
