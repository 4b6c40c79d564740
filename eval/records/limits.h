// Search limits as the schemas hold them.
#pragma once

#include <string>
#include <string_view>

#include "core/search/searcher.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

// An increment beside another kind of limit means nothing.
inline bool HasClock(const v1::Limit& limit) {
  return limit.base_ms() > 0 || (limit.increment_ms() > 0 && limit.nodes() == 0 &&
                                 limit.depth() == 0 && limit.movetime_ms() == 0);
}
inline bool IsTimed(const v1::Limit& limit) { return limit.movetime_ms() > 0 || HasClock(limit); }
inline bool IsSet(const v1::Limit& limit) {
  return limit.nodes() > 0 || limit.depth() > 0 || IsTimed(limit);
}

inline const v1::Limit& LimitFor(const v1::Engine& engine, const v1::Conditions& conditions) {
  return IsSet(engine.limit()) ? engine.limit() : conditions.limit();
}

// Exactly one kind of limit, within range.
absl::Status CheckLimit(const v1::Limit& limit);

// `key` is nodes, depth, movetime (milliseconds) or tc, which is [MOVES/]TIME[+INCREMENT] with TIME
// in seconds or as MINUTES:SECONDS.
bool IsLimitKey(std::string_view key);
absl::StatusOr<v1::Limit> ParseLimit(std::string_view key, std::string_view value);
// Whether a tc is "inf", which is no limit by itself, and may stand beside nodes or depth.
bool IsEndlessClock(std::string_view value);

// As "nodes=2000" or "tc=8+0.08".
std::string DescribeLimit(const v1::Limit& limit);

// With a full clock.
SearchLimits ToSearchLimits(const v1::Limit& limit);

}  // namespace sumito
