// Keeping what a network knew about blocked cells through a fit on data that lacks them.
#pragma once

#include <cstdint>
#include <span>

#include "eval/fit/network/network_model.h"

namespace sumito {

inline constexpr uint64_t kRehearsedPositions = 400'000;

// The rest of the network has moved under the rows with blocked cells, so their old values no
// longer mean what they did. This trains those rows, and no others, to give what `before` gave, on
// training positions with blocks put into them. It leaves alone the rows that are `learnt`, and
// does nothing if `before` knew little that the data did not show again.
void RehearseBlockedCells(const FitContext& context, const SampleSet& training,
                          const NetworkModel& before, std::span<const uint8_t> learnt,
                          NetworkModel& model);

}  // namespace sumito
