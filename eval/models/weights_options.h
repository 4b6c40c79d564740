// Weights files that carry their engine's tuned search options.
#pragma once

#include <string>
#include <string_view>

#include "eval/models/weights.h"

namespace sumito {

// An engine's identity is a hash of its weights file, and another release of zstd would pack that
// differently. So the options go in front, and the file follows byte for byte. `options` has no
// other field set.
std::string WithOptions(std::string_view weights, const v1::WeightsFile& options);
// The file that was given to WithOptions(). Any other is returned whole.
std::string_view WithoutOptions(std::string_view bytes);

}  // namespace sumito
