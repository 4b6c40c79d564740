#include "coordinator/store/tree_table.h"

#include "eval/storage/packing.h"

namespace sumito {
namespace {

constexpr size_t kPageNodes = 144;  // Fills one of the database's pages.

// SQLite's integers are signed.
uint64_t SortableKey(uint64_t key) {
  return key ^ uint64_t { 1 } << 63;
}

}  // namespace

void NameTree(Database& database, const std::string& name, uint64_t job) {
  database.Run("INSERT INTO trees VALUES (?, ?)", name, job);
}

uint64_t FindTree(Database& database, const std::string& name) {
  return database.Number("SELECT job FROM trees WHERE name = ?", name);
}

std::vector<std::string> TreeNames(Database& database) {
  std::vector<std::string> names;
  for (Database::Rows rows = database.Query("SELECT name FROM trees ORDER BY job"); rows.Next();)
    names.emplace_back(rows.Bytes(0));
  return names;
}

void SaveTree(Database& database, uint64_t job, std::span<const TreeNode> nodes) {
  database.Run("DELETE FROM tree_pages WHERE job = ?", job);
  for (size_t first = 0; first < nodes.size(); first += kPageNodes) {
    const std::span<const TreeNode> page =
        nodes.subspan(first, std::min(kPageNodes, nodes.size() - first));
    database.Run("INSERT INTO tree_pages VALUES (?, ?, ?)", job, SortableKey(page.back().key),
                 Blob{AsBytes(page)});
  }
}

std::optional<TreeNode> FindTreeNode(Database& database, uint64_t job, uint64_t key) {
  Database::Rows rows = database.Query(
      "SELECT nodes FROM tree_pages WHERE job = ? AND last_key >= ? ORDER BY last_key LIMIT 1", job,
      SortableKey(key));
  const std::string_view page = rows.Next() ? rows.Bytes(0) : "";
  for (size_t i = 0; i < page.size() / sizeof(TreeNode); ++i) {
    if (const auto node = ValueAt<TreeNode>(page, i); node.key == key) return node;
  }
  return std::nullopt;
}

std::vector<TreeNode> LoadTree(Database& database, uint64_t job) {
  std::vector<TreeNode> nodes;
  for (Database::Rows rows =
           database.Query("SELECT nodes FROM tree_pages WHERE job = ? ORDER BY last_key", job);
       rows.Next();) {
    const std::string_view page = rows.Bytes(0);
    for (size_t i = 0; i < page.size() / sizeof(TreeNode); ++i)
      nodes.push_back(ValueAt<TreeNode>(page, i));
  }
  return nodes;
}

}  // namespace sumito
