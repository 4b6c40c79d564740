// Single training positions in other programs' formats.
#pragma once

#include <string>
#include <string_view>

#include "eval/data/sample.h"

namespace sumito {

// "FEN | score | result" from the first player's view, with an optional move before the score.
// The score is "none" if the engine gave none.
absl::StatusOr<Sample> ParseTextSample(const Rules& rules, std::string_view line);
std::string FormatTextSample(const Rules& rules, const Sample& sample);

// bullet's AtaxxBoard. It cannot say that there is no score, so DataWriter leaves such samples out.
inline constexpr size_t kBulletBytes = 32;
absl::StatusOr<Sample> ParseBulletSample(std::string_view bytes);
std::string FormatBulletSample(const Sample& sample);

// A result from 0 to 1 as people write it: 1, 0.5, 0,5, 1/2, [1.0], 1-0.
std::optional<double> ParseResult(std::string_view text);

}  // namespace sumito
