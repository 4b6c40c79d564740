// What each move of a recorded game cost.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "sumito/v1/play.pb.h"

namespace sumito {

// A depth or a count of nodes is 0 if the engine did not give it.
struct Effort {
  uint32_t depth = 0;
  uint64_t nodes = 0;
  uint64_t microseconds = 0;
};

// For the next move after the opening. The time is rounded, so that it compresses.
inline void AddEffort(const Effort& effort, v1::Efforts& efforts) {
  uint64_t step = 1;
  while (step < 1000 && effort.microseconds >= 100 * step) step *= 10;
  efforts.add_depths(effort.depth);
  efforts.add_nodes(effort.nodes);
  efforts.add_microseconds((effort.microseconds + step / 2) / step * step);
}

// Nothing for a move of the opening, or in a record without efforts.
inline std::optional<Effort> EffortAt(const v1::GameRecord& game, size_t ply) {
  const v1::Efforts& efforts = game.efforts();
  const auto i = static_cast<int>(ply) - static_cast<int>(game.opening_plies());
  if (i < 0 || i >= efforts.depths_size() || i >= efforts.nodes_size() ||
      i >= efforts.microseconds_size()) {
    return std::nullopt;
  }
  return Effort{efforts.depths(i), efforts.nodes(i), efforts.microseconds(i)};
}

}  // namespace sumito
