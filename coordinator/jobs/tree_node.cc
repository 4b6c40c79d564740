#include "coordinator/jobs/tree_node.h"

#include <cstdlib>

#include "core/search/searcher.h"

namespace sumito {

int ValueFromChild(int value) {
  if (std::abs(value) <= kMaxEvaluation + 1) return -value;
  return value > 0 ? 1 - value : -1 - value;
}

Position TreeNode::ToPosition(const Position& root) const {
  return {.pieces = {black, white},
          .blocked = root.blocked,
          .ejected = {ejected[0], ejected[1]},
          .seat = seat,
          .blocked_rule = root.blocked_rule};
}

}  // namespace sumito
