// Books and dumps from a stored opening tree.
#pragma once

#include "absl/functional/function_ref.h"
#include "coordinator/catalog/trees/stored_tree.h"

namespace sumito {

// Without a window of values, the openings are those nearest to level. Within one, they are drawn
// evenly from all that qualify. Either way each parent position gives one before any gives a
// second.
absl::Status ExportTree(const StoredTree& tree, const v1::TreeExportRequest& request,
                        absl::FunctionRef<void(std::string_view)> write);

}  // namespace sumito
