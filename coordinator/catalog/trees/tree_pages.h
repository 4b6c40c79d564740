// Between a tree's nodes and the pages that the store holds.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "coordinator/jobs/tree_node.h"
#include "coordinator/store/bulk_writes.h"

namespace sumito {

// `nodes` are in order of key.
std::vector<TreePage> ToTreePages(std::span<const TreeNode> nodes);
std::optional<TreeNode> FindTreeNode(Database& database, uint64_t job, uint64_t key);
// In order of key; none if a page is damaged.
std::vector<TreeNode> LoadTree(Database& database, uint64_t job);

}  // namespace sumito
