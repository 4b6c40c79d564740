// The ranked lines that workers send: checking them, and showing them.
#pragma once

#include <cstdint>
#include <string>

#include "coordinator/jobs/analyse/analyse.pb.h"
#include "core/rules/rules.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

// Whether the lines are legal, in order, and those that the unit asked for.
bool AreLinesPossible(const Rules& rules, const Position& position, const v1::Unit& unit,
                      const v1::Analysis& analysis);

// Adds the lines, if there are any, to a unit's fingerprint.
uint64_t FingerprintLines(const v1::Analysis& analysis, uint64_t fingerprint);

v1::AnalysedPosition DescribeLines(const Rules& rules, const Position& position,
                                   const v1::Analysis& analysis);

// "+35", or for a forced end "wins in 3" or "loses in 2", in the winner's moves.
std::string DescribeScore(int score);

}  // namespace sumito
