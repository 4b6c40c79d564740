// Reads what ratings and searches need from stored outcomes, without building their messages, which
// would take several times as long.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "core/rules/position.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

// Some fields of a v1::Outcome.
struct BriefOutcome {
  int sides = 0;
  std::array<uint32_t, kMaxSeats> engines{};
  std::array<uint32_t, kMaxSeats> points{};
  v1::Termination termination = v1::NORMAL;
  uint64_t fingerprint = 0;
  // The whole message, inside the bytes that were read.
  std::string_view serialized;
};

// Visits each unit's games in a serialized v1::UnitSummaries, until `visit` returns false. Returns
// false if the bytes are damaged.
bool ReadBriefOutcomes(std::string_view summaries,
                       absl::FunctionRef<bool(std::span<const BriefOutcome>)> visit);

}  // namespace sumito
