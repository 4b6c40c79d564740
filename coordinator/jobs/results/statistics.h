// From the statistics' own types to results, and from those to text.
#pragma once

#include <array>
#include <map>
#include <span>
#include <string>

#include "coordinator/jobs/results/document.h"
#include "coordinator/jobs/results/results.pb.h"
#include "coordinator/stats/elo.h"
#include "coordinator/stats/pools.h"
#include "coordinator/stats/sprt.h"

namespace sumito {

// Fills in a test's error rates where they are 0.
void ResolveSprt(v1::SprtBounds& bounds);
// For bounds that are resolved.
Sprt SprtOf(const v1::SprtBounds& bounds);

v1::EloResult EloResultOf(const UnitScores& scores);
v1::SprtResult SprtResultOf(const Sprt& sprt, double llr);
v1::Conclusion ConclusionOf(const v1::SprtResult& sprt);

// Appends the players, and notes on what could not be rated exactly. `pool` may be empty.
void AddRatings(const Ratings& ratings, const std::string& pool, v1::RatingList& list);
// Rates each pool, the largest first. An anchor must be in at least one. `fits` gets each pool's.
absl::StatusOr<v1::RatingList> RatePools(const Pools& pools, const RatingOptions& options,
                                         std::map<std::string, Ratings>* fits = nullptr);

// Whether an Elo is only the end of the scale, because one engine took every point, or nearly.
bool IsSweepElo(double elo, int sides);
// For a table: the Elo of some games, and its margin. A sweep is a bound, as if half a point had
// gone the other way, and has no margin.
std::array<std::string, 2> EloCells(double elo, double elo95, uint64_t games, int sides);
// With "≥" or "≤" before a bound.
std::string EloCell(const v1::RatedPlayer& player);
// "+1.0 to +9.0", or with an open end "at least +1.0".
std::string FormatRange(const EloRange& range);
// "+5.0 ± 4.0 Elo", or the range where a margin would mislead.
std::string FormatElo(const v1::EloResult& estimate);
void PrintElo(const v1::EloResult& estimate, Document& out);
void PrintSprt(const v1::SprtResult& sprt, Document& out);
void PrintRatings(const v1::RatingList& list, Document& out);
void PrintNotes(const google::protobuf::RepeatedPtrField<std::string>& notes, Document& out);
void PrintTerms(const google::protobuf::RepeatedPtrField<v1::Term>& terms, Document& out);
// The forfeits and the digest.
void PrintTally(const v1::GameTally& tally, Document& out);

}  // namespace sumito
