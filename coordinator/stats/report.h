// Statistics as the JSON that commands print.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "coordinator/stats/ratings.h"
#include "coordinator/stats/sprt.h"

namespace sumito {

using Json = nlohmann::ordered_json;

// Never fails: bytes that are not UTF-8 are replaced.
std::string DumpJson(const Json& json, int indent = -1);
// An empty object if `text` is not JSON.
Json ParseJson(const std::string& text);

// Adds penta, elo, elo95, los, nelo, nelo95 and elo_is_bound.
void ReportElo(const UnitScores& scores, Json& report);
// Adds llr, verdict and the bounds.
void ReportSprt(const Sprt& sprt, double llr, Json& report);

// Appends to `players`, and to `notes` what could not be rated exactly. `pool` may be empty.
void ReportRatings(const Ratings& ratings, const std::string& pool, Json& report);

}  // namespace sumito
