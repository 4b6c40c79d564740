// The calls of the Study service, as commands make them.
#pragma once

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "cli/client/session.h"
#include "coordinator/jobs/trees/trees.pb.h"
#include "sumito/v1/study_service.pb.h"

namespace sumito {

absl::Status ForEachAnalysis(Session& session, uint64_t job,
                             absl::FunctionRef<absl::Status(const v1::Analysis&)> take);
absl::StatusOr<v1::TreeList> FetchTrees(Session& session);
absl::StatusOr<v1::TreeReview> FetchReview(Session& session, const v1::ReviewRequest& request);

// Gives `game` the rules and the root of the tree with this name, wherever it does not say its own.
// Returns whether there is such a tree.
absl::StatusOr<bool> TakeGameFromTree(Session& session, const std::string& name, GameOptions& game);

}  // namespace sumito
