#include "coordinator/jobs/matches/swiss.h"

#include <algorithm>

namespace sumito {
namespace {

// Backtracks, for at most `steps` in all.
bool PairRest(const std::vector<uint32_t>& left, const std::vector<std::vector<bool>>& met,
              SwissRound& round, int& steps) {
  if (left.empty()) return true;
  const auto stranded = [&](uint32_t a) {
    return std::ranges::all_of(left, [&](uint32_t b) { return a == b || met[a][b]; });
  };
  if (std::ranges::any_of(left, stranded)) return false;
  for (size_t i = 1; i < left.size() && --steps > 0; ++i) {
    if (met[left[0]][left[i]]) continue;
    std::vector<uint32_t> rest(left.begin() + 1, left.end());
    std::erase(rest, left[i]);
    round.pairings.emplace_back(left[0], left[i]);
    if (PairRest(rest, met, round, steps)) return true;
    round.pairings.pop_back();
  }
  return false;
}

}  // namespace

std::optional<SwissRound> PairSwissRound(std::span<const uint32_t> ranking,
                                         const std::vector<std::vector<bool>>& met) {
  int steps = 1'000'000;
  const bool odd = ranking.size() % 2 != 0;
  for (size_t low = 0; low < (odd ? ranking.size() : 1); ++low) {
    SwissRound round;
    std::vector<uint32_t> players(ranking.begin(), ranking.end());
    if (odd) {
      const uint32_t bye = ranking[ranking.size() - 1 - low];
      if (met[bye][bye]) continue;
      round.bye = bye;
      std::erase(players, bye);
    }
    if (PairRest(players, met, round, steps)) return round;
  }
  return std::nullopt;
}

}  // namespace sumito
