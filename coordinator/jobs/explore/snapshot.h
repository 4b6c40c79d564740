// A growing tree as it is stored.
#pragma once

#include "coordinator/jobs/explore/graph/minimax.h"
#include "coordinator/jobs/explore/graph/proofs.h"
#include "coordinator/jobs/trees/tree_page.h"

namespace sumito {

// Writes the analysed nodes, and the played moves, which are in order.
void WriteSnapshot(const Skeleton& skeleton, const Minimax& values, const Proofs& proofs,
                   const PagedArray<PlayedMove>& played, TreePageWriter& pages);

}  // namespace sumito
