// Where a tree's engine and its imported games disagree.
#pragma once

#include "coordinator/catalog/trees/stored_tree.h"
#include "coordinator/jobs/trees/trees.pb.h"
#include "sumito/v1/study_service.pb.h"

namespace sumito {

// A mistake is a popular move that gives much away. A neglected move is in no game, although it is
// better than any that is. Only positions whose children are all analysed are judged.
v1::TreeReview FindDisagreements(const StoredTree& tree, const v1::ReviewRequest& request);

// The same, but refuses a tree that lacks games or values.
absl::StatusOr<v1::TreeReview> ReviewTree(const StoredTree& tree, const v1::ReviewRequest& request);

}  // namespace sumito
