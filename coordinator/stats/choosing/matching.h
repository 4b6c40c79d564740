// Pairing players off, by Edmonds' maximum matching.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace sumito {

using Pairings = std::vector<std::pair<uint32_t, uint32_t>>;
// Must be symmetric.
using MayMeet = std::function<bool(uint32_t, uint32_t)>;

// Each player in turn meets the first after it that leaves the rest pairable. Returns nothing only
// if there is no way to pair everybody.
std::optional<Pairings> PairInOrder(std::span<const uint32_t> players, const MayMeet& may_meet);

// Those of an odd number of players without whom the rest can be paired, in the same order.
std::vector<uint32_t> SparePlayers(std::span<const uint32_t> players, const MayMeet& may_meet);

}  // namespace sumito
