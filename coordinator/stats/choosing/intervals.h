// Intervals for Elo where the normal approximation does not hold: after few or lopsided games, and
// in a test that stops because of what it sees.
#pragma once

#include "coordinator/stats/elo.h"

namespace sumito {

// The 95% profile-likelihood interval, which allows for results that have not been seen yet.
EloRange LikelihoodRange(const UnitScores& scores);

// Whether EstimateElo's `elo` is clamped, and so only a bound.
bool IsEloClamped(const UnitScores& scores);
// Whether its `elo95` is within a quarter of the likelihood interval's half-width. With few units,
// or nearly all won, it is far too small, and LikelihoodRange is the one to show.
bool IsMarginSound(const UnitScores& scores);

// `elo95` if it is sound, and otherwise the distance to the further end of the likelihood interval.
double SoundMargin(const UnitScores& scores);

// A 95% confidence sequence: the chance that it ever excludes the truth, however often one looks,
// is at most 5%. It is a mixture of constant bets against each mean (Waudby-Smith and Ramdas), and
// needs only that units are independent.
EloRange AnytimeRange(const UnitScores& scores);

// Half the width of the 95% interval of a normalized Elo. The usual `nelo95` takes the spread of
// the scores as known, and is several times too narrow where one engine wins nearly every unit.
double NormalizedEloMargin(const Pentanomial& units, double nelo, int sides);

}  // namespace sumito
