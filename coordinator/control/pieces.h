// A long answer, which its reader takes a piece at a time.
#pragma once

#include <functional>
#include <optional>

#include "core/status/status.h"

namespace sumito {

// Gives the next piece, or nothing at the end. Between calls it holds no thread and no snapshot of
// the store, so a slow reader costs only a little memory. One thread at a time may call it.
template <typename Piece>
using Pieces = std::function<absl::StatusOr<std::optional<Piece>>()>;

}  // namespace sumito
