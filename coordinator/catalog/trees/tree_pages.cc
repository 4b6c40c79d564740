#include "coordinator/catalog/trees/tree_pages.h"

#include <algorithm>

#include "coordinator/store/tree_table.h"
#include "eval/storage/packing.h"

namespace sumito {
namespace {

constexpr size_t kPageNodes = 144;  // Fills one of the database's pages.

}  // namespace

std::vector<TreePage> ToTreePages(std::span<const TreeNode> nodes) {
  std::vector<TreePage> pages;
  for (size_t first = 0; first < nodes.size(); first += kPageNodes) {
    const std::span<const TreeNode> page =
        nodes.subspan(first, std::min(kPageNodes, nodes.size() - first));
    pages.push_back({page.back().key, std::string(AsBytes(page))});
  }
  return pages;
}

std::optional<TreeNode> FindTreeNode(Database& database, uint64_t job, uint64_t key) {
  const std::string page = FindTreePage(database, job, key);
  for (size_t i = 0; i < page.size() / sizeof(TreeNode); ++i) {
    if (const auto node = ValueAt<TreeNode>(page, i); node.key == key) return node;
  }
  return std::nullopt;
}

std::vector<TreeNode> LoadTree(Database& database, uint64_t job) {
  std::vector<TreeNode> nodes;
  ScanTreePages(database, job, [&](std::string_view page) {
    for (size_t i = 0; i < page.size() / sizeof(TreeNode); ++i)
      nodes.push_back(ValueAt<TreeNode>(page, i));
  });
  if (!database.error().ok()) nodes.clear();
  return nodes;
}

}  // namespace sumito
