// The last snapshot of each opening tree, in pages sorted by key so that a lookup reads one page.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "coordinator/jobs/trees/opening_graph.h"
#include "coordinator/store/database.h"

namespace sumito {

void NameTree(Database& database, const std::string& name, uint64_t job);
// The job that grows it, or 0.
uint64_t FindTree(Database& database, const std::string& name);
std::vector<std::string> TreeNames(Database& database);

// `nodes` are in order of key.
void SaveTree(Database& database, uint64_t job, std::span<const TreeNode> nodes);
std::optional<TreeNode> FindTreeNode(Database& database, uint64_t job, uint64_t key);
// In order of key.
std::vector<TreeNode> LoadTree(Database& database, uint64_t job);

}  // namespace sumito
