#include "coordinator/jobs/tournament/swiss.h"

#include <algorithm>

#include "coordinator/stats/choosing/matching.h"

namespace sumito {

std::optional<SwissRound> PairSwissRound(std::span<const uint32_t> ranking,
                                         const std::vector<std::vector<bool>>& met) {
  const MayMeet may_meet = [&](uint32_t a, uint32_t b) { return !met[a][b]; };
  std::vector<uint32_t> players(ranking.begin(), ranking.end());
  SwissRound round;
  if (players.size() % 2 != 0) {
    for (const uint32_t spare : SparePlayers(players, may_meet)) {
      if (!met[spare][spare]) round.bye = spare;
    }
    if (!round.bye) return std::nullopt;
    std::erase(players, *round.bye);
  }
  std::optional<Pairings> pairings = PairInOrder(players, may_meet);
  if (!pairings) return std::nullopt;
  round.pairings = *std::move(pairings);
  return round;
}

}  // namespace sumito
