#include "coordinator/stats/pools.h"

#include <algorithm>

#include "core/text/strings.h"

namespace sumito {

absl::StatusOr<Json> RatePools(const Pools& pools, const RatingOptions& options) {
  std::multimap<double, const Pools::value_type*> by_size;
  bool anchored = options.anchor.empty();
  for (const auto& pool : pools) {
    double games = 0;
    for (const ResultTable::Meeting& meeting : pool.second.meetings()) games += meeting.games;
    if (games > 0) by_size.emplace(-games, &pool);
    anchored = anchored || std::ranges::count(pool.second.names(), options.anchor) > 0;
  }
  if (!anchored) return BadInput("the anchor {} has no rated games", Quote(options.anchor));
  Json report = {{"players", Json::array()}, {"notes", Json::array()}};
  for (const auto& [size, pool] : by_size) {
    SUMITO_ASSIGN_OR_RETURN(const Ratings ratings, FitRatings(pool->second, options));
    ReportRatings(ratings, pool->first, report);
  }
  if (by_size.size() > 1) {
    report["notes"].push_back(
        fmt::format("the games differ in rules or limits, so they are rated in {} pools; --pool "
                    "joins those of one game",
                    by_size.size()));
  }
  return report;
}

}  // namespace sumito
