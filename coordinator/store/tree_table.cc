#include "coordinator/store/tree_table.h"

#include "coordinator/store/bulk_writes.h"
#include "coordinator/store/checksums.h"

namespace sumito {
namespace {

// Visits pages in order of key, from the one that could hold `key`, until `visit` returns false.
void ScanPagesFrom(Database& database, uint64_t job, uint64_t key,
                   absl::FunctionRef<bool(std::string_view)> visit) {
  const uint64_t snapshot = TreeSnapshotOf(database, job);
  Database::Rows pages = database.Query(
      "SELECT last_key, checksum(nodes), nodes FROM tree_pages WHERE job = ? AND last_key >= ? "
      "ORDER BY last_key",
      snapshot, SignedOrder(key));
  Database::Rows entries = EntriesFrom(database, {RowKind::kTreePage, snapshot, SignedOrder(key)});
  for (bool more = true; more;) {
    more = pages.Next();
    if (database.has_checksums() &&
        (entries.Next() != more || (more && (entries.Number(0) != pages.Number(0) ||
                                             entries.Number(1) != pages.Number(1))))) {
      return database.ReportDamage(fmt::format("a page of the tree of job {}", job));
    }
    more = more && visit(pages.Bytes(2));
  }
}

}  // namespace

void NameTree(Database& database, const std::string& name, uint64_t job) {
  database.Run("INSERT INTO trees VALUES (?, ?)", name, job);
}

uint64_t FindTree(Database& database, const std::string& name) {
  CheckRow(database, {RowKind::kTree, name});
  return database.Number("SELECT job FROM trees WHERE name = ?", name);
}

std::vector<std::string> TreeNames(Database& database) {
  std::vector<std::string> names;
  ScanCheckedRows(database, RowKind::kTree, "SELECT name FROM trees ORDER BY job",
                  [&](const Database::Rows& row) { names.emplace_back(row.Bytes(0)); });
  return names;
}

std::string FindTreePage(Database& database, uint64_t job, uint64_t key) {
  std::string found;
  ScanPagesFrom(database, job, key, [&](std::string_view page) {
    found = page;
    return false;
  });
  return found;
}

void ScanTreePages(Database& database, uint64_t job,
                   absl::FunctionRef<void(std::string_view)> visit) {
  ScanPagesFrom(database, job, 0, [&](std::string_view page) {
    visit(page);
    return true;
  });
}

}  // namespace sumito
