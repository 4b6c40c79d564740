// Pairing one round of a Swiss tournament.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace sumito {

struct SwissRound {
  std::vector<std::pair<uint32_t, uint32_t>> pairings;
  std::optional<uint32_t> bye;

  void Transfer(auto& archive) { archive(pairings, bye); }
};

// `ranking` lists the players, leader first. Nobody meets an opponent again or has a second bye:
// met[a][b] says whether a and b have met, and met[a][a] whether a has had a bye. Each leader meets
// the nearest rival that leaves the rest pairable, and the bye goes as low as it can. Returns
// nothing if there is no such round.
std::optional<SwissRound> PairSwissRound(std::span<const uint32_t> ranking,
                                         const std::vector<std::vector<bool>>& met);

}  // namespace sumito
