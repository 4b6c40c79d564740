#include "coordinator/store/tree_table.h"

#include "coordinator/store/bulk_writes.h"

namespace sumito {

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

std::string FindTreePage(Database& database, uint64_t job, uint64_t key) {
  Database::Rows rows = database.Query(
      "SELECT nodes FROM tree_pages WHERE job = ? AND last_key >= ? ORDER BY last_key LIMIT 1",
      TreeSnapshotOf(database, job), SignedOrder(key));
  return std::string(rows.Next() ? rows.Bytes(0) : "");
}

void ScanTreePages(Database& database, uint64_t job,
                   absl::FunctionRef<void(std::string_view)> visit) {
  for (Database::Rows rows =
           database.Query("SELECT nodes FROM tree_pages WHERE job = ? ORDER BY last_key",
                          TreeSnapshotOf(database, job));
       rows.Next();) {
    visit(rows.Bytes(0));
  }
}

}  // namespace sumito
